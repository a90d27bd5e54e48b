import { withDefaults } from '@/lib/graph/fields';
import type { WorkflowEdge, WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';

export function titleOf({ label, type }: WorkflowNode): string {
  return label || catalogue.get(type)?.title || type;
}

export function essentialsOf({ type, config }: WorkflowNode): string {
  const definition = catalogue.get(type);
  return definition?.essentials?.(withDefaults(definition.fields, config)).slice(0, 200) ?? '';
}

export function describeEdge({ from, port, slot, to }: WorkflowEdge): string {
  return `From ${from}${port ? ` (${port})` : ''} to ${slot ? `the ${slot} port of ` : ''}${to}`;
}
