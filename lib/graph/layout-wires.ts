import { type Box, CARD, labelledPorts, overlaps, type Point } from './editing/geometry';
import type { Catalogue } from './node';
import type { WorkflowEdge, WorkflowFile } from './workflow';

type Boxes = Map<string, Box>;

/** The search takes time by wires times cards times tries, so a large graph gets only as many tries as this allows. */
const MOST_WORK = 1_500_000;
const STEP = (CARD.header + CARD.essentials + CARD.gapY) / 2;
const SHIFTS = [1, -1, 2, -2, 3, -3, 4, -4].map((steps) => steps * STEP);
const CLEARANCE = 6;
const PIECES = 12;

const grown = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

const between = (a: Point, b: Point): Box => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

/** Whether the curve that the canvas draws touches the box. A carrier's sets out upwards, and any other sideways. */
function touches(start: Point, end: Point, isUpright: boolean, box: Box): boolean {
  if (!overlaps(between(start, end), box)) return false;
  const at = (t: number): Point => {
    const [along, across] = [1.5 * t * (1 - t) + t ** 3, t * t * (3 - 2 * t)];
    const [x, y] = isUpright ? [across, along] : [along, across];
    return { x: start.x + x * (end.x - start.x), y: start.y + y * (end.y - start.y) };
  };
  for (let piece = 0; piece < PIECES; piece++)
    if (overlaps(between(at(piece / PIECES), at((piece + 1) / PIECES)), box)) return true;
  return false;
}

/** Gives each wire that runs behind a card, with that card. */
export function hiddenWires({ nodes, edges }: WorkflowFile, catalogue: Catalogue) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const frames = new Set(nodes.map(({ parent }) => parent));
  function outletOf({ from, port = '' }: WorkflowEdge): number {
    const node = byId.get(from);
    const row = node ? labelledPorts(catalogue.get(node.type), node).indexOf(port) : -1;
    return row < 0 ? CARD.header / 2 : CARD.header + CARD.essentials + (row + 0.5) * CARD.port;
  }
  const wires = edges.filter(({ retry }) => !retry).map((edge) => ({ ...edge, outlet: outletOf(edge) }));
  return (boxes: Boxes) => {
    const cards = [...boxes].filter(([id]) => !frames.has(id)).map(([id, box]) => ({ id, box: grown(box, CLEARANCE) }));
    return wires.flatMap(({ from, to, slot, outlet }) => {
      const [a, b] = [boxes.get(from), boxes.get(to)];
      if (!a || !b) return [];
      const start = slot ? { x: a.x + a.width / 2, y: a.y } : { x: a.x + a.width, y: a.y + outlet };
      const end = slot ? { x: b.x + b.width / 2, y: b.y + b.height } : { x: b.x, y: b.y + CARD.header / 2 };
      return cards
        .filter(({ id, box }) => id !== from && id !== to && touches(start, end, slot !== undefined, box))
        .map(({ id }) => ({ from, to, slot, card: id }));
    });
  };
}

/** Moves groups of boxes up or down for as long as that brings wires out from behind cards. */
export function uncoverWires(placed: Boxes, groups: string[][], file: WorkflowFile, catalogue: Catalogue): Boxes {
  const edges = file.edges.filter(({ from, to }) => placed.has(from) && placed.has(to));
  let tries = MOST_WORK / (placed.size * (edges.length + placed.size));
  if (tries < SHIFTS.length) return placed;
  const hiddenIn = hiddenWires({ ...file, edges }, catalogue);
  // The way of the run matters more than where a model serves.
  const judged = (boxes: Boxes) => {
    const hidden = hiddenIn(boxes);
    return { boxes, hidden, cost: hidden.reduce((sum, { slot }) => sum + (slot ? 1 : 3), 0) };
  };
  function moved(boxes: Boxes, group: string[], by: number): Boxes | undefined {
    const all = [...boxes];
    const own = all.filter(([id]) => group.includes(id)).map(([id, box]) => [id, { ...box, y: box.y + by }] as const);
    const others = all.filter(([id]) => !group.includes(id)).map(([, box]) => grown(box, CARD.gapY / 4));
    return own.some(([, box]) => others.some((other) => overlaps(box, other))) ? undefined : new Map([...all, ...own]);
  }

  let best = judged(placed);
  for (let before: typeof best | undefined; best !== before && tries > 0; ) {
    before = best;
    for (const group of groups) {
      const { boxes, hidden } = best;
      if (!hidden.some(({ from, to, card }) => [from, to, card].some((id) => group.includes(id)))) continue;
      for (const by of SHIFTS) {
        const tried = tries-- > 0 && moved(boxes, group, by);
        const result = tried && judged(tried);
        if (result && result.cost < best.cost) best = result;
      }
    }
  }
  return best.boxes;
}
