import { type Catalogue, type NodeDefinition, portsOf } from '../node';
import { DEFAULT_PORT, type WorkflowFile, type WorkflowNode } from '../workflow';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** A card's measures. They follow from the file alone, so the server lays out what the browser draws. */
export const CARD = { width: 208, header: 48, essentials: 26, port: 22, slots: 20, gapX: 64, gapY: 48 } as const;

/** The room between a loop's frame and the nodes inside it. */
export const FRAME = { top: CARD.header + 40, side: 32, bottom: 32 } as const;

/** The ports that get a labelled row. A lone default port sits unlabelled beside the header. */
export function labelledPorts(definition: NodeDefinition | undefined, node: WorkflowNode): string[] {
  return definition ? portsOf(definition, node).filter((port) => port !== DEFAULT_PORT) : [];
}

/** The size of a card, or of a loop with nothing in it. */
export function sizeOf(node: WorkflowNode, catalogue: Catalogue): Size {
  const definition = catalogue.get(node.type);
  const plain = CARD.header + CARD.essentials;
  if (definition?.role === 'loop') {
    return { width: CARD.width + 2 * FRAME.side, height: FRAME.top + plain + FRAME.bottom };
  }
  const rows = labelledPorts(definition, node).length * CARD.port;
  return { width: CARD.width, height: plain + rows + (definition?.slots ? CARD.slots : 0) };
}

export function boundsOf(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export function frameAround(boxes: Box[]): Box {
  const { x, y, width, height } = boundsOf(boxes);
  return {
    x: x - FRAME.side,
    y: y - FRAME.top,
    width: width + 2 * FRAME.side,
    height: height + FRAME.top + FRAME.bottom,
  };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** The nodes directly inside each loop, and under `undefined` the rest. A node whose parents are unsound is in none. */
export function bodiesOf(file: WorkflowFile, catalogue: Catalogue): Map<string | undefined, WorkflowNode[]> {
  const nodes = new Map(file.nodes.map((node) => [node.id, node]));
  function isSound(node: WorkflowNode): boolean {
    const seen = new Set<string>();
    for (let id = node.parent; id !== undefined; id = nodes.get(id)?.parent) {
      if (seen.has(id) || catalogue.get(nodes.get(id)?.type ?? '')?.role !== 'loop') return false;
      seen.add(id);
    }
    return true;
  }
  const bodies = new Map<string | undefined, WorkflowNode[]>();
  for (const node of nodes.values()) {
    const parent = isSound(node) ? node.parent : undefined;
    if (!bodies.get(parent)?.push(node)) bodies.set(parent, [node]);
  }
  return bodies;
}

/** Where each node is drawn. Positions count from the canvas's origin, and a loop's frame wraps what is inside it. */
export function boxesOf(file: WorkflowFile, catalogue: Catalogue): Map<string, Box> {
  const bodies = bodiesOf(file, catalogue);
  const boxes = new Map<string, Box>();
  function measure(node: WorkflowNode): Box {
    const inside = bodies.get(node.id)?.map(measure);
    const box = inside ? frameAround(inside) : { x: 0, y: 0, ...node.position, ...sizeOf(node, catalogue) };
    boxes.set(node.id, box);
    return box;
  }
  for (const node of bodies.get(undefined) ?? []) measure(node);
  return boxes;
}

/** These nodes and all that sit inside them. */
export function withContents(file: WorkflowFile, ids: Iterable<string>): Set<string> {
  const all = new Set(ids);
  for (const id of all) for (const node of file.nodes) if (node.parent === id) all.add(node.id);
  return all;
}
