import type { Catalogue } from './node';
import type { WorkflowFile, WorkflowNode } from './workflow';

/** The AI Model nodes that serve chat alone, and so neither embed, speak nor draw. */
export function chatModelsOf({ nodes, edges }: WorkflowFile, catalogue: Catalogue): WorkflowNode[] {
  const isSpecial = new Map(nodes.map(({ id, type }) => [id, catalogue.get(type)?.needsSpecialModel === true]));
  const wires = edges.filter(({ slot }) => slot === 'model');
  const wired = new Set(wires.map(({ from }) => from));
  for (const { from, to } of wires) if (isSpecial.get(to)) wired.delete(from);
  return nodes.filter(({ id }) => wired.has(id));
}
