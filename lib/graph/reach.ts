import type { GraphNode } from './graph';

/** The starting nodes and all that `next` leads to from them, nearest first. */
function spread(starts: GraphNode[], next: (node: GraphNode) => GraphNode[]): Set<GraphNode> {
  const seen = new Set(starts);
  for (const node of seen) for (const neighbour of next(node)) seen.add(neighbour);
  return seen;
}

const before = (node: GraphNode) => node.incoming.map(({ from }) => from);

export const downstreamOf = (starts: GraphNode[]) => spread(starts, (node) => node.outgoing.map(({ to }) => to));

export const upstreamOf = (starts: GraphNode[]) => spread(starts, before);

/** The nodes that are decided before this one runs, nearest first, out through the loops around it. */
export function ancestorsOf(node: GraphNode): GraphNode[] {
  return [...upstreamOf(before(node)), ...(node.parent ? ancestorsOf(node.parent) : [])];
}
