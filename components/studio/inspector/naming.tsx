import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import { withContents } from '@/lib/graph/editing/geometry';
import { idFault, nameFault, renameNode } from '@/lib/graph/editing/names';
import { updateNode } from '@/lib/graph/editing/nodes';
import { moveInto } from '@/lib/graph/editing/placement';
import type { WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { useSession, useStudio } from '../state/context';
import { CheckedInput } from './checked-input';
import { Section } from './section';

/** The keyboard's way into and out of a loop. */
function LoopChoice({ node }: { node: WorkflowNode }) {
  const file = useStudio((state) => state.file);
  const edit = useStudio((state) => state.edit);
  const own = withContents(file, [node.id]);
  const loops = file.nodes.filter(({ id, type }) => catalogue.get(type)?.role === 'loop' && !own.has(id));
  if (catalogue.get(node.type)?.role === 'trigger' || (loops.length === 0 && !node.parent)) return null;
  return (
    <Field label="Inside">
      <Select
        value={node.parent ?? ''}
        onChange={({ target }) => edit(() => moveInto(file, node.id, target.value || undefined, catalogue))}
      >
        <option value="">No loop</option>
        {[...new Set([...loops.map(({ id }) => id), node.parent ?? []].flat())].map((id) => (
          <option key={id}>{id}</option>
        ))}
      </Select>
    </Field>
  );
}

export function NamingSection({ node, onRename }: { node: WorkflowNode; onRename(id: string): void }) {
  const { store } = useSession();
  const { edit } = store.getState();
  const definition = catalogue.get(node.type);
  function rename(id: string): void {
    onRename(id);
    edit((file) => renameNode(file, node.id, id, catalogue));
    store.setState(({ selection }) => (selection.has(node.id) ? { selection: new Set([id]) } : {}));
  }
  return (
    <Section title="Name" summary={[node.id, node.saveAs].filter(Boolean).join(' · ')}>
      <CheckedInput
        onLeave
        label="Id"
        help="Expressions read this node by its id. Renaming it rewrites them."
        className="font-mono"
        value={node.id}
        fault={(id) => idFault(store.getState().file, id)}
        onChange={rename}
      />
      {!definition?.carries && (
        <CheckedInput
          label="Save as"
          help={`A second name for ${definition?.main ? `its ${definition.main}` : 'its output'}. Nodes on different branches may share one.`}
          className="font-mono"
          value={node.saveAs ?? ''}
          fault={(name) => (name ? nameFault(name) : undefined)}
          onChange={(name) =>
            edit((file) => updateNode(file, node.id, { saveAs: name || undefined }), `${node.id} saveAs`)
          }
        />
      )}
      <LoopChoice node={node} />
    </Section>
  );
}
