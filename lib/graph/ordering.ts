import type { Body, Cycle, GraphNode } from './graph';
import type { Report } from './problems';
import { downstreamOf, upstreamOf } from './reach';

/** A node that waits, through others, for itself. */
function findDeadlock({ nodes }: Body, waitsFor: (node: GraphNode) => GraphNode[]): GraphNode | undefined {
  const marks = new Map<GraphNode, 'open' | 'clear'>();
  function visit(node: GraphNode): GraphNode | undefined {
    if (marks.has(node)) return marks.get(node) === 'open' ? node : undefined;
    marks.set(node, 'open');
    const found = search(waitsFor(node));
    marks.set(node, 'clear');
    return found;
  }
  function search(candidates: GraphNode[]): GraphNode | undefined {
    for (const candidate of candidates) {
      const found = visit(candidate);
      if (found) return found;
    }
  }
  return search(nodes);
}

function overlapsPartly(inner: Cycle, outer: Cycle): boolean {
  const shared = [...inner.nodes].filter((node) => outer.nodes.has(node)).length;
  return shared > 0 && shared < inner.nodes.size;
}

function checkCycle(cycle: Cycle, larger: Cycle[]): string | undefined {
  const { from, to, port, nodes } = cycle;
  if (nodes.size === 0) return `A retry edge must lead back, and "${to.id}" does not come before "${from.id}".`;
  if (from.cycles.some((other) => other !== cycle && other.port === port)) return 'A port has at most one retry edge.';
  if (larger.some((outer) => overlapsPartly(cycle, outer)))
    return 'Retry cycles may nest, but may not overlap in part.';
}

function holdsMessage({ definition, children }: GraphNode): boolean {
  return definition.role === 'message' || (children?.nodes.some(holdsMessage) ?? false);
}

/** Ancestors first, and otherwise in file order. */
function orderSpeakers(body: Body): GraphNode[] {
  const speakers = body.nodes.filter(holdsMessage).map((node) => ({ node, after: downstreamOf([node]), waiting: -1 }));
  for (const speaker of speakers) for (const other of speakers) if (other.after.has(speaker.node)) speaker.waiting++;
  const ordered: GraphNode[] = [];
  for (let next = speakers.find((s) => s.waiting === 0); next; next = speakers.find((s) => s.waiting === 0)) {
    ordered.push(next.node);
    for (const speaker of speakers) if (next.after.has(speaker.node)) speaker.waiting--;
  }
  return ordered;
}

/**
 * Settles what waits for what in one body. An edge that leaves a retry cycle is held until the cycle's last pass is
 * over, so what follows runs once and sees the final values.
 */
export function orderBody(body: Body, report: Report): void {
  const looped = findDeadlock(body, (node) => node.incoming.map(({ from }) => from));
  if (looped) {
    const message = `"${looped.id}" leads back to itself. Mark the edge that goes back as a retry, with a limit of passes.`;
    report.add(looped.id, { code: 'CYCLE', message });
    return;
  }

  const links = body.nodes.reduce((sum, { outgoing }) => sum + outgoing.length, 0);
  const cycles = body.nodes.flatMap((node) => node.cycles);
  for (const cycle of cycles) {
    report.effort.look(links * 2 + body.nodes.length * 8);
    const upstream = upstreamOf([cycle.from]);
    cycle.nodes = new Set([...downstreamOf([cycle.to])].filter((node) => upstream.has(node)));
  }
  cycles.sort((a, b) => b.nodes.size - a.nodes.size);
  for (const [index, cycle] of cycles.entries()) {
    report.effort.look(index * cycle.nodes.size);
    const message = checkCycle(cycle, cycles.slice(0, index));
    if (message) report.add(cycle.from.id, { code: 'INVALID_RETRY', message });
  }

  const releaser = (from: GraphNode, to: GraphNode) =>
    cycles.find(({ nodes }) => nodes.has(from) && !nodes.has(to))?.from ?? from;
  for (const node of body.nodes) for (const link of node.outgoing) releaser(link.from, link.to).releases.push(link);
  const stuck =
    cycles.length > 1 && findDeadlock(body, (node) => node.incoming.map(({ from }) => releaser(from, node)));
  if (stuck) report.add(stuck.id, { code: 'INVALID_RETRY', message: 'Two retry cycles each wait for the other.' });

  body.speakers = orderSpeakers(body);
}
