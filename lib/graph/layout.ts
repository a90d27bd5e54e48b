import { Graph, layout as runDagre } from '@dagrejs/dagre';
import { type Box, bodiesOf, boundsOf, boxesOf, CARD, frameAround, type Point, sizeOf } from './editing/geometry';
import { uncoverWires } from './layout-wires';
import type { Catalogue } from './node';
import type { WorkflowEdge, WorkflowFile, WorkflowNode } from './workflow';

/** Boxes by node id. The first stands for the whole, and the rest move with it. */
type Block = [id: string, box: Box][];

/** Dagre makes a hidden node for each column that an edge crosses, and slows with the square of their number. */
const MOST_CROSSED_COLUMNS = 600;

const boundsOfBlock = (block: Block) => boundsOf(block.map(([, box]) => box));

function movedTo(block: Block, { x, y }: Point): Block {
  const from = boundsOfBlock(block);
  return block.map(([id, box]) => [id, { ...box, x: box.x - from.x + x, y: box.y - from.y + y }]);
}

/** The edges that decide the layout: the shortest, for as long as dagre stays quick. */
function affordable(ids: string[], edges: WorkflowEdge[]): WorkflowEdge[] {
  const sources = new Map(ids.map((id) => [id, [] as string[]]));
  for (const { from, to } of edges) sources.get(to)?.push(from);
  const columns = new Map<string, number>();
  function columnOf(id: string): number {
    if (!columns.has(id)) {
      columns.set(id, 0);
      columns.set(id, Math.max(-1, ...(sources.get(id) ?? []).map(columnOf)) + 1);
    }
    return columns.get(id) ?? 0;
  }
  const span = ({ from, to }: WorkflowEdge) => columnOf(to) - columnOf(from);
  const reached = new Set<string>();
  let left = MOST_CROSSED_COLUMNS;
  const forward = edges.filter((edge) => span(edge) > 0).sort((a, b) => span(a) - span(b));
  const kept = new Set(
    forward.filter((edge) => {
      if (!reached.has(edge.to)) return reached.add(edge.to);
      left -= span(edge);
      return left >= 0;
    }),
  );
  return edges.filter((edge) => kept.has(edge));
}

/** Sets blocks out from left to right, with their tops in line so that a chain's edges run straight. */
function inColumns(blocks: Map<string, Block>, allEdges: WorkflowEdge[]): Block {
  const edges = allEdges.filter(({ from, to, retry }) => !retry && blocks.has(from) && blocks.has(to));
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: CARD.gapX, nodesep: CARD.gapY });
  // Dagre keeps its nodes in plain objects, where a bare id such as `constructor` is not safe.
  for (const [id, block] of blocks) {
    graph.setNode(`#${id}`, { width: boundsOfBlock(block).width, height: CARD.header + CARD.essentials });
  }
  for (const { from, to } of affordable([...blocks.keys()], edges).reverse()) graph.setEdge(`#${from}`, `#${to}`, {});
  runDagre(graph);

  const centreOf = (key: string) => graph.node(key) as Point;
  const columns = new Map<number, string[]>();
  for (const key of graph.nodes().sort((a, b) => centreOf(a).x - centreOf(b).x || centreOf(a).y - centreOf(b).y)) {
    if (!columns.get(centreOf(key).x)?.push(key)) columns.set(centreOf(key).x, [key]);
  }
  // Dagre takes every block for one card high. A taller one pushes down those below it, and what follows them.
  const pushes = new Map<string, number>();
  return [...columns].flatMap(([centre, keys]) => {
    const x = centre - Math.max(...keys.map((key) => graph.node(key).width)) / 2;
    let floor = 0;
    return keys.flatMap((key) => {
      const inherited = (graph.predecessors(key) ?? []).map((source) => pushes.get(source) ?? 0);
      const y = Math.max(centreOf(key).y + (inherited.length > 0 ? Math.min(...inherited) : 0), floor);
      const block = blocks.get(key.slice(1)) ?? [];
      pushes.set(key, y - centreOf(key).y);
      floor = y + boundsOfBlock(block).height + CARD.gapY;
      return movedTo(block, { x, y });
    });
  });
}

function placeAll(file: WorkflowFile, catalogue: Catalogue): Block {
  const bodies = bodiesOf(file, catalogue);

  function blockOf(node: WorkflowNode): Block {
    const children = bodies.get(node.id);
    if (!children) return [[node.id, { x: 0, y: 0, ...sizeOf(node, catalogue) }]];
    const inside = placeBody(children);
    return [[node.id, frameAround(inside.map(([, box]) => box))], ...inside];
  }

  function placeBody(nodes: WorkflowNode[]): Block {
    const isCarrier = (node: WorkflowNode) => catalogue.get(node.type)?.carries !== undefined;
    const blocks = new Map(nodes.filter((node) => !isCarrier(node)).map((node) => [node.id, blockOf(node)]));
    const owners = new Map([...blocks].flatMap(([owner, block]) => block.map(([id]) => [id, owner])));
    const shelves = new Map<string, Point>();
    for (const carrier of nodes.filter(isCarrier)) {
      const owner = owners.get(file.edges.find(({ from, to }) => from === carrier.id && owners.has(to))?.to ?? '');
      const block = owner === undefined ? undefined : blocks.get(owner);
      if (owner === undefined || !block) {
        blocks.set(carrier.id, blockOf(carrier));
        continue;
      }
      const { x, y, height } = boundsOfBlock(block);
      const place = shelves.get(owner) ?? { x, y: y + height + CARD.gapY };
      block.push(...movedTo(blockOf(carrier), place));
      shelves.set(owner, { ...place, x: place.x + CARD.width + CARD.gapY / 2 });
    }
    const groups = [...blocks.values()].map((block) => block.map(([id]) => id));
    // A carrier may also leave its place, for the sake of the other nodes that it serves.
    const carriers = nodes.filter(isCarrier).map(({ id }) => [id]);
    return [...uncoverWires(new Map(inColumns(blocks, file.edges)), [...groups, ...carriers], file, catalogue)];
  }

  const outermost = bodies.get(undefined);
  return outermost ? movedTo(placeBody(outermost), { x: 0, y: 0 }) : [];
}

function withPositions(file: WorkflowFile, block: Block): WorkflowFile {
  const positions = new Map(block.map(([id, { x, y }]) => [id, { x: Math.round(x), y: Math.round(y) }]));
  return { ...file, nodes: file.nodes.map((node) => ({ ...node, position: positions.get(node.id) ?? node.position })) };
}

/** Gives every node a new position: left to right, loops around their nodes, carriers underneath what they serve. */
export function layOut(file: WorkflowFile, catalogue: Catalogue): WorkflowFile {
  return withPositions(file, placeAll(file, catalogue));
}

/** Lays out the nodes that have no position, below those that have one. */
export function layOutMissing(file: WorkflowFile, catalogue: Catalogue): WorkflowFile {
  const placed = file.nodes.filter(({ position }) => position);
  if (placed.length === file.nodes.length) return file;
  if (placed.length === 0) return layOut(file, catalogue);
  const { x, y, height } = boundsOf([...boxesOf({ ...file, nodes: placed }, catalogue).values()]);
  const rest = placeAll({ ...file, nodes: file.nodes.filter(({ position }) => !position) }, catalogue);
  return withPositions(file, movedTo(rest, { x, y: y + height + 2 * CARD.gapY }));
}
