import { withDefaults } from '@/lib/graph/fields';
import type { WorkflowEdge, WorkflowNode } from '@/lib/graph/workflow';
import { fieldOf, isObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';

export function titleOf({ label, type }: WorkflowNode): string {
  return label || catalogue.get(type)?.title || type;
}

/** A node that only takes a schema is best told by the fields that the schema names. */
export function essentialsOf({ type, config }: WorkflowNode): string {
  const definition = catalogue.get(type);
  const properties = fieldOf(config.schema, 'properties');
  const own = definition?.essentials?.(withDefaults(definition.fields, config));
  return (own ?? (isObject(properties) ? Object.keys(properties).join(', ') : '')).slice(0, 200);
}

export function describeEdge({ from, port, slot, to }: WorkflowEdge): string {
  return `From ${from}${port ? ` (${port})` : ''} to ${slot ? `the ${slot} port of ` : ''}${to}`;
}
