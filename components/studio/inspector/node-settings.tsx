import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';
import { setParameter } from '@/lib/graph/editing/nodes';
import { type Field, withDefaults } from '@/lib/graph/fields';
import type { Problem } from '@/lib/graph/problems';
import { SLOTS, type WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { useAddNode } from '../commands/use-add-node';
import { useEdit, useStudio } from '../state/context';
import { TemplatesOf } from '../templates/context';
import { ReferenceTable } from '../templates/reference-table';
import { ErrorPolicySection } from './error-policy';
import { NamingSection } from './naming';
import { Parameter } from './parameter';
import { Section } from './section';

/** A problem that belongs to no field on show, with its remedy where there is just one. */
function NodeProblem({ node, problem: { code, field, message, blocking } }: { node: string; problem: Problem }) {
  const edit = useEdit();
  const addNode = useAddNode();
  const slot = SLOTS.find((name) => code === `NO_${name.toUpperCase()}_WIRED`);
  const carrier = slot && [...catalogue.values()].find(({ carries }) => carries === slot);
  return (
    <Notice tone={blocking ? 'danger' : 'warning'}>
      <p className="text-xs leading-5">{message}</p>
      {code === 'UNKNOWN_PARAMETER' && field && (
        <Button
          size="sm"
          className="mt-1"
          onClick={() => edit((file) => setParameter(file, node, field, undefined, catalogue))}
        >
          Remove “{field}”
        </Button>
      )}
      {carrier && (
        <Button size="sm" className="mt-1" onClick={() => addNode(carrier, { anchor: { kind: 'slot', node, slot } })}>
          Add {carrier.title}
        </Button>
      )}
    </Notice>
  );
}

export function NodeSettings({ node, onRename }: { node: WorkflowNode; onRename(id: string): void }) {
  const problems = useStudio((state) => state.problemsByNode.get(node.id)) ?? [];
  const definition = catalogue.get(node.type);
  const config = withDefaults(definition?.fields ?? [], node.config);
  const fields = definition?.fields.filter((field) => field.appliesWhen?.(config) !== false) ?? [];
  const advanced = fields.filter((field) => field.advanced);
  const problemsOf = ({ name }: Field) => problems.filter(({ field }) => field === name);
  const parameter = (field: Field) => (
    <Parameter
      key={field.name}
      node={node.id}
      field={field}
      value={node.config[field.name]}
      problems={problemsOf(field)}
    />
  );
  const written = advanced.filter(({ name }) => name in node.config);

  return (
    <TemplatesOf node={node.id}>
      <div className="grid grid-cols-1 gap-4 p-4">
        {problems
          .filter(({ field }) => !fields.some(({ name }) => name === field))
          .map((problem) => (
            <NodeProblem key={problem.message} node={node.id} problem={problem} />
          ))}
        {fields.filter((field) => !field.advanced).map(parameter)}
      </div>
      {advanced.length > 0 && (
        <Section
          title="More options"
          summary={written.map(({ label }) => label).join(', ')}
          open={advanced.some((field) => problemsOf(field).length > 0)}
        >
          {advanced.map(parameter)}
        </Section>
      )}
      {definition && !definition.carries && definition.role !== 'trigger' && <ErrorPolicySection node={node} />}
      <NamingSection node={node} onRename={onRename} />
      {definition && definition.role !== 'trigger' && (
        <Section title="References" summary="Click or drag into a field" open={!definition.carries}>
          <ReferenceTable />
        </Section>
      )}
    </TemplatesOf>
  );
}
