import { type Catalogue, portsOf } from '../node';
import { DEFAULT_PORT, type WorkflowEdge, type WorkflowFile } from '../workflow';

export const FIRST_RETRY = { maxPasses: 3 };

/** The same for two edges that join the same ends. */
export function edgeKey({ from, port = DEFAULT_PORT, slot, to }: WorkflowEdge): string {
  return `${from}:${to}:${slot ?? port}`;
}

export function canConnect(file: WorkflowFile, edge: WorkflowEdge, catalogue: Catalogue): boolean {
  const [from, to] = [edge.from, edge.to].map((id) => file.nodes.find((node) => node.id === id));
  const [source, target] = [from, to].map((node) => node && catalogue.get(node.type));
  if (!from || !to || !source || !target) return false;
  if (edge.slot) return source.carries === edge.slot && target.slots?.[edge.slot] !== undefined;
  return (
    portsOf(source, from).includes(edge.port ?? DEFAULT_PORT) &&
    !target.carries &&
    target.role !== 'trigger' &&
    from.parent === to.parent
  );
}

/** A node and all that follow it. */
export function followersOf({ edges }: WorkflowFile, id: string): Set<string> {
  const reached = new Set([id]);
  for (const from of reached) {
    for (const edge of edges) if (edge.from === from && !edge.retry && !edge.slot) reached.add(edge.to);
  }
  return reached;
}

/** Adds an edge. A carrier takes the place of the one in its slot, and an edge that leads back becomes a retry. */
export function connect(file: WorkflowFile, { from, to, port, slot }: WorkflowEdge): WorkflowFile {
  const edge: WorkflowEdge = slot ? { from, to, slot } : { from, to, ...(port && port !== DEFAULT_PORT && { port }) };
  if (file.edges.some((other) => edgeKey(other) === edgeKey(edge))) return file;
  if (!slot && followersOf(file, to).has(from)) edge.retry = FIRST_RETRY;
  return { ...file, edges: [...file.edges.filter((other) => !slot || other.to !== to || other.slot !== slot), edge] };
}

export function removeEdges(file: WorkflowFile, keys: ReadonlySet<string>): WorkflowFile {
  return { ...file, edges: file.edges.filter((edge) => !keys.has(edgeKey(edge))) };
}

export function updateEdge(file: WorkflowFile, key: string, change: Partial<WorkflowEdge>): WorkflowFile {
  return { ...file, edges: file.edges.map((edge) => (edgeKey(edge) === key ? { ...edge, ...change } : edge)) };
}
