import { Plus } from 'lucide-react';
import { Button } from '@/components/ui/button';
import { Field as Labelled } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import { withDefaults } from '@/lib/graph/fields';
import { CATEGORIES, canBeInner, type NodeDefinition } from '@/lib/graph/node';
import { asText, isObject, type JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import { code } from '@/lib/nodes/processing/code/definition';
import { TemplatesOfTool } from '../../templates/context';
import { argumentsOf, useWorkflowArguments } from '../editors/arguments';
import { INSET, Parts } from '../editors/parts';
import { capitalised, listOf, objectOf, unlessEmpty, withParts } from '../editors/props';
import { parsed } from '../schema/shape';
import { Conduct, type ToolProps } from './conduct';
import { CODE, DESCRIBED, partsNamed, WORKFLOW } from './kinds';

export function FunctionForm({ tool, onChange }: ToolProps) {
  const args = argumentsOf(parsed(tool.parameters));
  return (
    <>
      <Parts fields={DESCRIBED} value={tool} onChange={onChange} />
      <TemplatesOfTool args={Object.keys(args)}>
        <Parts fields={CODE} value={tool} onChange={(next) => onChange({ code: '', ...next })} />
      </TemplatesOfTool>
      <Conduct tool={tool} onChange={onChange} args={args} timeLimit={partsNamed(code.fields, 'timeoutSeconds')} />
    </>
  );
}

function NodeChoice({ tool, onChange }: ToolProps) {
  const type = asText(tool.nodeType ?? '');
  const usable = [...catalogue.values()].filter(canBeInner);
  const groups = CATEGORIES.map((category) => [category, usable.filter((own) => own.category === category)] as const);
  return (
    <Labelled label="Node" help={catalogue.get(type)?.summary}>
      <Select
        value={type}
        onChange={({ target }) => onChange(withParts(tool, { nodeType: target.value, config: undefined }))}
      >
        {!usable.some((own) => own.type === type) && <option value={type}>{type || 'Choose…'}</option>}
        {groups
          .filter(([, members]) => members.length > 0)
          .map(([category, members]) => (
            <optgroup key={category} label={category === 'ai' ? 'AI' : capitalised(category)}>
              {members.map((own) => (
                <option key={own.type} value={own.type}>
                  {own.title}
                </option>
              ))}
            </optgroup>
          ))}
      </Select>
    </Labelled>
  );
}

/** The first name that each field reads from `$json`. In a default, the later ones are only its fallbacks. */
function namesRead({ fields }: NodeDefinition, config: JsonObject): string[] {
  return Object.entries(withDefaults(fields, config)).flatMap(([name, value]) => {
    const read = [...(JSON.stringify(value) ?? '').matchAll(/\$json\.(\w+)/g)].map((match) => `${match[1]}`);
    return name in config ? read : read.slice(0, 1);
  });
}

/** Offers to declare each argument that the node reads and that the model has not been told of. */
function Undeclared({ tool, onChange, names }: ToolProps & { names: string[] }) {
  const schema = parsed(tool.parameters ?? { type: 'object' });
  if (!isObject(schema)) return null;
  const declare = (name: string) => {
    const properties = { ...objectOf(schema.properties), [name]: { type: 'string' } };
    onChange({ ...tool, parameters: { ...schema, properties, required: [...listOf(schema.required), name] } });
  };
  return (
    <div className="flex flex-wrap gap-1.5 empty:hidden">
      {[...new Set(names)].map((name) => (
        <Button key={name} size="sm" icon={Plus} onClick={() => declare(name)}>
          Let the model fill in {name}
        </Button>
      ))}
    </div>
  );
}

export function NodeForm({ tool, onChange }: ToolProps) {
  const definition = catalogue.get(asText(tool.nodeType));
  const config = objectOf(tool.config);
  const args = argumentsOf(parsed(tool.parameters));
  const known = Object.keys({ ...args, ...objectOf(tool.fixed) });
  return (
    <>
      <NodeChoice tool={tool} onChange={onChange} />
      <Parts fields={DESCRIBED} value={tool} onChange={onChange} />
      {definition && (
        <fieldset key={definition.type} aria-label={definition.title} className={INSET}>
          <p className="text-muted">
            Write an argument as <code className="text-accent">{`{{ $json.${known[0] ?? 'name'} }}`}</code>.
          </p>
          <TemplatesOfTool args={known}>
            <Parts
              fields={definition.fields.filter(({ name }) => name !== 'directOutput')}
              value={config}
              onChange={(next) => onChange(withParts(tool, { config: unlessEmpty(next) }))}
            />
          </TemplatesOfTool>
          <Undeclared
            tool={tool}
            onChange={onChange}
            names={namesRead(definition, config).filter((name) => !known.includes(name))}
          />
        </fieldset>
      )}
      <Conduct tool={tool} onChange={onChange} args={args} />
    </>
  );
}

export function WorkflowForm({ tool, onChange }: ToolProps) {
  return (
    <>
      <Parts fields={WORKFLOW} value={tool} onChange={onChange} />
      <Conduct tool={tool} onChange={onChange} args={useWorkflowArguments(tool.workflow)} />
    </>
  );
}
