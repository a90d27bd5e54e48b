import { LIMITS } from '@/lib/limits';
import type { GraphNode } from './graph';
import { needsCarrier } from './node';
import type { Finding, Report } from './problems';
import { downstreamOf } from './reach';
import type { Structure } from './structure';
import { DEFAULT_PORT, ERROR_PORT, SLOTS, type Slot, type WorkflowEdge, type WorkflowFile } from './workflow';

/** The carrier in each wired slot, by the node that it serves. */
export type Carriers = Map<GraphNode, Partial<Record<Slot, GraphNode>>>;

const invalidEdge = (message: string): Finding => ({ code: 'INVALID_EDGE', message });

function slotFault(slot: Slot | undefined, from: GraphNode, to: GraphNode, wired: Carriers): Finding | undefined {
  if (!slot) return invalidEdge(`"${from.id}" only carries settings. Wire it to a ${from.definition.carries} port.`);
  if (from.definition.carries !== slot) return invalidEdge(`"${from.id}" is not a ${slot}.`);
  if (!to.definition.slots?.[slot]) return invalidEdge(`"${to.id}" takes no ${slot}.`);
  if (wired.get(to)?.[slot]) return invalidEdge(`"${to.id}" takes one ${slot}. Remove the other.`);
}

function linkFault(port: string, from: GraphNode, to: GraphNode): Finding | undefined {
  if (to.definition.carries || to.definition.role === 'trigger')
    return invalidEdge(`No edge can lead into "${to.id}".`);
  if (from.parent !== to.parent) {
    return {
      code: 'CROSSES_LOOP',
      message: `The edge to "${to.id}" crosses the border of a For each. Connect the loop itself.`,
    };
  }
  const { ports } = from;
  if (!ports.has(port)) {
    const own = ports.size > 0 ? `Its ports are: ${[...ports].join(', ')}.` : 'Nothing can follow it.';
    return { code: 'UNKNOWN_PORT', message: `"${from.id}" has no port "${port}". ${own}` };
  }
  if (port === ERROR_PORT && from.outgoing.filter((link) => link.port === port).length >= LIMITS.errorEdges) {
    return invalidEdge(`At most ${LIMITS.errorEdges} edges may leave an error port.`);
  }
}

function connect(edge: WorkflowEdge, from: GraphNode, to: GraphNode, wired: Carriers): Finding | undefined {
  const { slot, port = DEFAULT_PORT, retry } = edge;
  const fault = slot || from.definition.carries ? slotFault(slot, from, to, wired) : linkFault(port, from, to);
  if (fault) return fault;
  const link = { from, to, port };
  if (slot) {
    wired.set(to, { ...wired.get(to), [slot]: from });
  } else if (retry) {
    from.cycles.push({ ...link, maxPasses: retry.maxPasses, nodes: new Set() });
  } else if (!from.outgoing.some((other) => other.to === to && other.port === port)) {
    from.outgoing.push(link);
    to.incoming.push(link);
  }
}

function checkConnected({ nodes, body, triggers }: Structure, wired: Carriers, report: Report): void {
  const reached = downstreamOf(triggers.length > 0 ? triggers : body.nodes);
  const inUse = new Set([...wired.values()].flatMap((slots) => Object.values(slots)));
  for (const node of nodes.values()) {
    const { id, definition } = node;
    if (definition.carries) {
      if (!inUse.has(node))
        report.add(id, { code: 'UNCONNECTED', message: `"${id}" is wired to nothing.`, blocking: false });
    } else if (!node.parent && !reached.has(node)) {
      report.add(id, {
        code: 'UNCONNECTED',
        message: `No path leads from a trigger to "${id}". Connect it or remove it.`,
      });
    } else if (definition.channel && node.outgoing.length === 0 && reached.size > triggers.length) {
      const message = `Nothing follows "${id}", so its runs do nothing. Connect it or remove it.`;
      report.add(id, { code: 'UNCONNECTED', message, blocking: false });
    }
    if (node.source.onError?.then === 'route' && !node.outgoing.some(({ port }) => port === ERROR_PORT)) {
      const message = `Nothing is connected to the error port of "${id}", so its failure would pass for success.`;
      report.add(id, { code: 'UNCONNECTED', message, blocking: false });
    }
    if (node.ends && node.outgoing.some(({ port }) => port !== ERROR_PORT)) {
      const message = `"Direct output" ends the run at "${id}", so the steps after it never run.`;
      report.add(id, { code: 'UNCONNECTED', field: 'directOutput', message, blocking: false });
    }
    for (const slot of SLOTS) {
      if (needsCarrier(definition, slot, node.source.config) && !wired.get(node)?.[slot]) {
        report.add(id, {
          code: `NO_${slot.toUpperCase()}_WIRED`,
          message: `Wire a ${slot} into the ${slot} port of "${id}".`,
        });
      }
    }
  }
}

/** Turns the file's edges into links, cycles and wired carriers. */
export function wire(file: WorkflowFile, structure: Structure, report: Report): Carriers {
  const wired: Carriers = new Map();
  const ids = new Set(file.nodes.map(({ id }) => id));
  for (const edge of file.edges) {
    const [from, to] = [structure.nodes.get(edge.from), structure.nodes.get(edge.to)];
    const fault = from && to && connect(edge, from, to, wired);
    if (fault) report.effort.look(fault.message.length);
    if (fault) report.add(edge.slot ? edge.to : edge.from, fault);
    for (const id of [edge.from, edge.to].filter((end) => !ids.has(end))) {
      report.add(
        (from ?? to)?.id,
        invalidEdge(`The edge from "${edge.from}" to "${edge.to}" names "${id}", which is no node.`),
      );
    }
  }
  for (const body of structure.bodies) body.roots = body.nodes.filter(({ incoming }) => incoming.length === 0);
  checkConnected(structure, wired, report);
  return wired;
}
