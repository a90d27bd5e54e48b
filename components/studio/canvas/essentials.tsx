import type { WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { essentialsOf } from '../node-text';
import { useWorkflows } from '../state/use-resources';

function WorkflowName({ id }: { id: unknown }) {
  return useWorkflows()?.find((workflow) => workflow.id === id)?.name ?? String(id);
}

/** The line under a card's title. Expressions stand out, without their braces. */
export function Essentials({ node }: { node: WorkflowNode }) {
  const definition = catalogue.get(node.type);
  const called = definition?.fields.find(({ editor }) => editor === 'workflow');
  if (called && node.config[called.name]) return <WorkflowName id={node.config[called.name]} />;
  const text = essentialsOf(node);
  if (!text) return <span className="text-faint">{definition?.summary}</span>;
  return text.split(/\{\{(.*?)\}\}/s).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="text-[11px] text-accent">
        {part.trim()}
      </code>
    ),
  );
}
