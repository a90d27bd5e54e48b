import { useMemo } from 'react';
import { onFirstUse } from '@/components/on-first-use';
import { Button } from '@/components/ui/button';
import { Field as Labelled } from '@/components/ui/field';
import { Switch } from '@/components/ui/input';
import { Notice } from '@/components/ui/states';
import { setParameter, updateNode } from '@/lib/graph/editing/nodes';
import type { Problem } from '@/lib/graph/problems';
import { ancestorsOf } from '@/lib/graph/reach';
import { SLOTS, type WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { useEdit, useStudio } from '../state/context';
import { TemplatesOf } from '../templates/context';
import { ReferenceTable } from '../templates/reference-table';
import { CarrierOffer } from './carrier-offer';
import { ErrorPolicySection } from './error-policy';
import { NamingSection } from './naming';
import { fieldsOfNode, Parameters, useFolding, useProblems } from './parameter';
import { Section } from './section';

const Placeholder = onFirstUse(async () => (await import('./placeholder')).Placeholder);
const TriggerAside = onFirstUse(async () => (await import('./trigger-aside')).TriggerAside);

/** A problem that belongs to no field on show, with its remedy where there is just one. */
function NodeProblem({ node, problem: { code, field, message, blocking } }: { node: string; problem: Problem }) {
  const edit = useEdit();
  const slot = SLOTS.find((name) => code === `NO_${name.toUpperCase()}_WIRED`);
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
      {slot && <CarrierOffer node={node} slot={slot} />}
    </Notice>
  );
}

export function NodeProblems({ node }: { node: WorkflowNode }) {
  const fields = fieldsOfNode(node);
  return useProblems(node)
    .filter(({ field }) => !fields.some(({ name }) => name === field))
    .map((problem) => <NodeProblem key={problem.message} node={node.id} problem={problem} />);
}

/** Offered wherever a Guardrail comes before the node. */
function RawTextSwitch({ node }: { node: WorkflowNode }) {
  const edit = useEdit();
  const compiled = useStudio((state) => state.compiled.structure.nodes.get(node.id));
  const isGuarded = useMemo(
    () => compiled !== undefined && ancestorsOf(compiled).some(({ definition }) => definition.shields),
    [compiled],
  );
  if (!isGuarded && !node.readsRawText) return null;
  return (
    <Labelled inline label="May read unguarded text" help="Lets it read the text that a Guardrail before it hides.">
      <Switch
        checked={node.readsRawText === true}
        onCheckedChange={(on) => edit((file) => updateNode(file, node.id, { readsRawText: on || undefined }))}
      />
    </Labelled>
  );
}

export function NodeSettings({ node, onRename }: { node: WorkflowNode; onRename(id: string): void }) {
  const definition = catalogue.get(node.type);
  const fields = fieldsOfNode(node);
  const advanced = fields.filter((field) => field.advanced);
  const folding = useFolding(node, advanced);
  if (node.type === 'placeholder') {
    return (
      <div className="grid grid-cols-1 gap-4 p-4">
        <NodeProblems node={node} />
        <Placeholder node={node} />
      </div>
    );
  }
  return (
    <TemplatesOf node={node.id}>
      <div className="grid grid-cols-1 gap-4 p-4">
        <NodeProblems node={node} />
        <Parameters node={node} fields={fields.filter((field) => !field.advanced)} />
        <RawTextSwitch node={node} />
        {definition?.channel && <TriggerAside node={node} definition={definition} />}
      </div>
      {advanced.length > 0 && (
        <Section title="More options" {...folding}>
          <Parameters node={node} fields={advanced} />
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
