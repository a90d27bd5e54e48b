import { type Catalogue, type NodeDefinition, portsOf } from '../node';
import { DEFAULT_PORT, type Slot, type WorkflowFile, type WorkflowNode } from '../workflow';
import { connect, edgeKey, followersOf, updateEdge } from './edges';
import { boxesOf, CARD, FRAME, type Point, sizeOf } from './geometry';
import { freshId, namesInUse } from './names';
import { findNode } from './nodes';
import { freeSpot, loopAt, shiftNodes } from './placement';

/** What a new node is joined to. */
export type Anchor =
  | { kind: 'after'; node: string; port: string }
  | { kind: 'slot'; node: string; slot: Slot }
  | { kind: 'inside'; node: string }
  | { kind: 'edge'; key: string };

export interface Placement {
  anchor?: Anchor;
  /** The card's top left corner. Without one it goes beside its anchor. */
  at?: Point;
}

export function fitsAnchor(definition: NodeDefinition, anchor: Anchor | undefined): boolean {
  if (!anchor) return true;
  if (anchor.kind === 'slot') return definition.carries === anchor.slot;
  if (definition.carries || definition.role === 'trigger') return false;
  return anchor.kind !== 'edge' || definition.role !== 'output';
}

/** Where a node of this type most likely belongs, given the selected one: in its empty slot, or after a free port. */
export function anchorNear(
  file: WorkflowFile,
  selected: WorkflowNode,
  definition: NodeDefinition,
  catalogue: Catalogue,
): Anchor | undefined {
  const served = file.edges.find(({ from, slot }) => slot && from === selected.id)?.to;
  const node = findNode(file, served) ?? selected;
  const own = catalogue.get(node.type);
  if (!own || definition.role === 'trigger') return undefined;
  const slot = definition.carries;
  if (slot) {
    const isFree = own.slots?.[slot] && !file.edges.some((edge) => edge.to === node.id && edge.slot === slot);
    return isFree ? { kind: 'slot', node: node.id, slot } : undefined;
  }
  if (own.role === 'loop' && !file.nodes.some(({ parent }) => parent === node.id))
    return { kind: 'inside', node: node.id };
  const ports = portsOf(own, node);
  const used = file.edges.filter(({ from }) => from === node.id).map(({ port = DEFAULT_PORT }) => port);
  const port = ports.find((name) => !used.includes(name)) ?? ports[0];
  return port === undefined ? undefined : { kind: 'after', node: node.id, port };
}

function withNode(file: WorkflowFile, node: WorkflowNode): WorkflowFile {
  return { ...file, nodes: [...file.nodes, node] };
}

/** Adds a node that is not in the file yet, beside its anchor and joined to it. */
export function place(
  file: WorkflowFile,
  node: WorkflowNode,
  { anchor, at }: Placement,
  catalogue: Catalogue,
): WorkflowFile {
  const size = sizeOf(node, catalogue);
  const boxes = boxesOf(file, catalogue);
  const edge = anchor?.kind === 'edge' ? file.edges.find((other) => edgeKey(other) === anchor.key) : undefined;
  const neighbour = findNode(file, anchor?.kind === 'edge' ? edge?.from : anchor?.node);
  const box = neighbour && boxes.get(neighbour.id);
  const put = (into: WorkflowFile, wanted: Point, parent: string | undefined) =>
    withNode(into, { ...node, parent, position: freeSpot(into, { ...wanted, ...size }, parent, catalogue) });

  if (!anchor || !neighbour || !box) {
    const wanted = at ?? { x: 0, y: 0 };
    return put(file, wanted, loopAt(file, boxes, node, { ...wanted, ...size }, catalogue));
  }
  const { id, parent } = neighbour;
  const beside = { x: box.x + box.width + CARD.gapX, y: box.y };
  switch (anchor.kind) {
    case 'inside':
      return put(file, { x: box.x + FRAME.side, y: box.y + FRAME.top }, id);
    case 'slot': {
      // Carriers stand side by side: one below another would seem to be wired to it.
      const others = file.edges.filter(({ to, slot }) => to === id && slot && slot !== anchor.slot).length;
      const below = { x: box.x + others * (CARD.width + CARD.gapY / 2), y: box.y + box.height + CARD.gapY };
      return connect(put(file, at ?? below, parent), { from: node.id, to: id, slot: anchor.slot });
    }
    case 'after':
      return connect(put(file, at ?? beside, parent), { from: id, to: node.id, port: anchor.port });
    case 'edge': {
      const to = edge?.to ?? id;
      const lacking = edge?.retry ? 0 : beside.x + size.width + CARD.gapX - (boxes.get(to)?.x ?? 0);
      const roomy =
        lacking > 0 ? shiftNodes(file, withCarriers(file, followersOf(file, to)), { x: lacking, y: 0 }) : file;
      const definition = catalogue.get(node.type);
      const [port] = definition ? portsOf(definition, node) : [];
      // The edge into the old target keeps its place in the file, which decides that node's $json.
      const onward = updateEdge(put(roomy, beside, parent), anchor.key, {
        from: node.id,
        port: port === DEFAULT_PORT ? undefined : port,
      });
      return connect(onward, { from: id, to: node.id, port: edge?.port });
    }
  }
}

function withCarriers({ edges }: WorkflowFile, ids: Set<string>): string[] {
  return [...ids, ...edges.filter(({ slot, to }) => slot && ids.has(to)).map(({ from }) => from)];
}

/** Adds a node, last in the file. A loop that it stretches pushes aside what follows that loop. */
export function addNode(
  file: WorkflowFile,
  definition: NodeDefinition,
  placement: Placement,
  catalogue: Catalogue,
  config: WorkflowNode['config'] = {},
): WorkflowFile {
  const id = freshId(definition.type.replace(/\W/g, '_'), namesInUse(file));
  let result = place(file, { id, type: definition.type, config }, placement, catalogue);
  const before = boxesOf(file, catalogue);
  for (let loop = findNode(result, id)?.parent; loop !== undefined && before.has(loop); ) {
    const growth = (boxesOf(result, catalogue).get(loop)?.width ?? 0) - (before.get(loop)?.width ?? 0);
    const followers = followersOf(result, loop);
    followers.delete(loop);
    if (growth > 0) result = shiftNodes(result, withCarriers(result, followers), { x: growth, y: 0 });
    before.delete(loop);
    loop = findNode(result, loop)?.parent;
  }
  return result;
}
