import { z } from 'zod';
import type { GraphNode } from '@/lib/graph/graph';
import type { NodeDefinition } from '@/lib/graph/node';
import { withoutSecrets } from '@/lib/graph/secrets';
import { isObject, type JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';

/** A step, with those around it. */
export interface Placed {
  node: GraphNode;
  owner: Placed | undefined;
  callee: string | undefined;
}

/** Whether it is, or lies in, an agent's tool of which the author says that it writes. */
function isInWritingTool({ node, owner, callee }: Placed): boolean {
  if (!owner) return false;
  const { tools } = owner.node.source.config;
  const isThis = ({ type, name, workflow }: JsonObject) =>
    type === 'workflow' ? workflow === callee : name === node.id;
  const isDeclared = [tools].flat().some((tool) => isObject(tool) && tool.sideEffect === 'write' && isThis(tool));
  return isDeclared || isInWritingTool(owner);
}

/** Whether the step changes anything outside its run. A GET can, and only the author of its tool knows. */
export function writes(step: Placed, config: JsonObject): boolean {
  const { definition } = step.node;
  const effect = definition.effectOf?.(config) ?? definition.effect;
  if (effect === 'write' || effect === 'idempotent') return true;
  const reachesOut = definition.category === 'connect' || definition.fields.some(({ name }) => name === 'url');
  return effect !== 'pure' && reachesOut && isInWritingTool(step);
}

/** Whoever may read a run may not read a secret that was typed into its node. */
export function shownConfig({ id, definition: { type } }: GraphNode, config: JsonObject): unknown {
  const file = { format: 1 as const, name: '', description: '', nodes: [{ id, type, config }], edges: [] };
  return withoutSecrets(file, catalogue).file.nodes[0]?.config;
}

function blank(schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodOptional) return blank(schema.unwrap());
  if (schema instanceof z.ZodObject)
    return Object.fromEntries(Object.entries(schema.shape).map(([name, member]) => [name, blank(member)]));
  return Reflect.get({ string: '', number: 0, boolean: false, array: [], record: {} }, schema._zod.def.type) ?? null;
}

/** What a write that has no mock gives: its usual fields, empty unless the node knows better. */
export function standInOutput({ output, standIn }: NodeDefinition, config: JsonObject): unknown {
  return { ...(typeof output === 'object' && (blank(output) as JsonObject)), ...standIn?.(config) };
}
