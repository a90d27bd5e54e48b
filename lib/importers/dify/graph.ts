import { isObject } from '@/lib/json';
import { damaged } from '../format';
import type { DifyNode, DifyWorkflow } from './document';

export const ONWARD = 'source';
export const ON_FAILURE = 'fail-branch';
export const REFERENCE = /\{\{#(\w{1,50}(?:\.[a-z_]\w{0,29}){1,10})#\}\}/gi;

/** A node with its place in the graph. Sets of nodes are sums of their bits, which keeps a long chain cheap. */
export interface Vertex extends DifyNode {
  bit: bigint;
  incoming: { from: Vertex; handle: string }[];
  outgoing: { to: Vertex; handle: string }[];
  /** The nodes of an iteration or a loop, each after those that lead to it. */
  inside: Vertex[];
  isReached: boolean;
  /** The nodes that may have run before it. */
  before: bigint;
  /** Those of them that have succeeded, whichever way led here. */
  surely: bigint;
}

export const isTrigger = ({ data }: DifyNode) => /^(?:start$|trigger-|datasource)/.test(data.type);

function sorted(vertices: Vertex[], container?: Vertex): Vertex[] {
  const waiting = new Map(vertices.map((vertex) => [vertex, vertex.incoming.length]));
  const order = vertices.filter(({ incoming }) => incoming.length === 0);
  for (const vertex of order) {
    const ways = vertex.incoming.filter(({ from }) => from.isReached);
    const isFirst = container
      ? container.isReached && vertex.id === String(container.data.start_node_id)
      : isTrigger(vertex);
    vertex.isReached = isFirst || ways.length > 0;
    vertex.before = ways.reduce((all, { from }) => all | from.before | from.bit, container?.before ?? 0n);
    const [first = container?.surely ?? 0n, ...others] = ways.map(
      ({ from, handle }) => from.surely | (handle === ON_FAILURE ? 0n : from.bit),
    );
    vertex.surely = others.reduce((all, way) => all & way, first);
    vertex.inside = sorted(vertex.inside, vertex);
    for (const { to } of vertex.outgoing) {
      waiting.set(to, (waiting.get(to) ?? 0) - 1);
      if (waiting.get(to) === 0) order.push(to);
    }
  }
  const stuck = vertices.find((vertex) => waiting.get(vertex) !== 0);
  if (stuck) throw damaged(`The edges that lead to node ${stuck.id} go round in a circle. Export the file again.`);
  return order;
}

/** The outermost nodes in the order of their edges, and how many edges were left over from deleted or moved nodes. */
export function graphOf({ nodes, edges, viewport }: DifyWorkflow['graph']): { order: Vertex[]; strayEdges: number } {
  const byId = new Map<string, Vertex>();
  for (const node of nodes.filter(({ type }) => type !== 'custom-note')) {
    if (byId.has(node.id)) throw damaged(`Two nodes have the id ${node.id}. Export the file again.`);
    const parentId = node.parentId || node.data.iteration_id || node.data.loop_id;
    const place = { incoming: [], outgoing: [], inside: [], isReached: false, before: 0n, surely: 0n };
    byId.set(node.id, { ...node, ...place, parentId, bit: 1n << BigInt(byId.size) });
  }
  const outermost: Vertex[] = [];
  for (const vertex of byId.values()) {
    const container = byId.get(vertex.parentId);
    if (vertex.parentId && (!container || byId.get(container.parentId)?.parentId))
      throw damaged(`Node ${vertex.id} is inside a node that is missing, or nested too deeply. Export the file again.`);
    (container?.inside ?? outermost).push(vertex);
  }
  let strayEdges = 0;
  for (const { source, target, sourceHandle } of edges) {
    const [from, to] = [byId.get(source), byId.get(target)];
    // YAML that is cut off between two nodes is still YAML. Dify writes the viewport after the last one.
    if (!(from && to) && !viewport)
      throw damaged(`The file breaks off before node ${from ? target : source}. Export it again.`);
    const handle = ['', 'success-branch'].includes(sourceHandle) ? ONWARD : sourceHandle;
    if (!from || !to || from.parentId !== to.parentId) strayEdges++;
    else if (!from.outgoing.some((edge) => edge.to === to && edge.handle === handle)) {
      from.outgoing.push({ to, handle });
      to.incoming.push({ from, handle });
    }
  }
  return { order: sorted(outermost), strayEdges };
}

/** Each `node.output` that is named anywhere in these settings. */
export function readingsIn(value: unknown, found = new Set<string>()): Set<string> {
  if (typeof value === 'string') for (const [, path = ''] of value.matchAll(REFERENCE)) found.add(path);
  if (Array.isArray(value) && typeof value[1] === 'string') found.add(`${value[0]}.${value[1]}`);
  if (Array.isArray(value) || isObject(value)) for (const part of Object.values(value)) readingsIn(part, found);
  return found;
}
