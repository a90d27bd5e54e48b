import { type Connection, Position } from '@xyflow/react';
import { CARD, labelledPorts, type Size } from '@/lib/graph/editing/geometry';
import { portsOf } from '@/lib/graph/node';
import { DEFAULT_PORT, SLOTS, type Slot, type WorkflowEdge, type WorkflowNode } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';

/** A place on a card where edges attach. `x` and `y` are its centre. */
export interface Port {
  id: string;
  type: 'source' | 'target';
  position: Position;
  x: number;
  y: number;
  outlet?: string;
  slot?: Slot;
}

export const PORT_SIZE = 10;

/** An unseen port on each side, for an edge whose own port is gone. It stays in view, and can be removed. */
export const LOOSE = 'loose';

const INLET = 'in';
const outletId = (port: string) => `port:${port}`;
const slotId = (slot: Slot) => `slot:${slot}`;

export function portsOn(node: WorkflowNode, { width, height }: Size): Port[] {
  const definition = catalogue.get(node.type);
  const left = { type: 'target', position: Position.Left, x: 0, y: CARD.header / 2 } as const;
  const right = { type: 'source', position: Position.Right, x: width, y: CARD.header / 2 } as const;
  const ports: Port[] = [
    { ...left, id: LOOSE },
    { ...right, id: LOOSE },
  ];
  if (!definition) return ports;
  const { carries, role } = definition;
  if (carries) {
    return [
      ...ports,
      { id: slotId(carries), type: 'source', position: Position.Top, x: width / 2, y: 0, slot: carries },
    ];
  }
  if (role !== 'trigger') ports.push({ ...left, id: INLET });
  const labelled = labelledPorts(definition, node);
  const firstRow = CARD.header + (role === 'loop' ? 0 : CARD.essentials) + CARD.port / 2 - 2;
  for (const outlet of portsOf(definition, node)) {
    const row = labelled.indexOf(outlet);
    ports.push({ ...right, id: outletId(outlet), outlet, y: row < 0 ? right.y : firstRow + row * CARD.port });
  }
  const slots = SLOTS.filter((slot) => definition.slots?.[slot]);
  for (const [index, slot] of slots.entries()) {
    const x = (width * (index + 1)) / (slots.length + 1);
    ports.push({ id: slotId(slot), type: 'target', position: Position.Bottom, x, y: height, slot });
  }
  return ports;
}

export function portIdsOf({ port = DEFAULT_PORT, slot }: WorkflowEdge) {
  return slot ? { source: slotId(slot), target: slotId(slot) } : { source: outletId(port), target: INLET };
}

/** The edge that a drag stands for, unless it joins a diamond to a round port. An end dropped on a card has no port. */
export function edgeOf({ source, sourceHandle, target, targetHandle }: Connection): WorkflowEdge | undefined {
  const slot = SLOTS.find((name) => slotId(name) === (sourceHandle ?? targetHandle));
  const edge = { from: source, to: target, slot, port: slot ? undefined : sourceHandle?.slice(outletId('').length) };
  return targetHandle === null || targetHandle === portIdsOf(edge).target ? edge : undefined;
}
