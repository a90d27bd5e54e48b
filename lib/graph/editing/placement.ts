import type { Catalogue } from '../node';
import type { WorkflowFile, WorkflowNode } from '../workflow';
import { type Box, boxesOf, CARD, FRAME, overlaps, type Point, withContents } from './geometry';
import { findNode, removeNodes, updateNode } from './nodes';
import { boxOfNote } from './notes';

const centreOf = ({ x, y, width, height }: Box): Box => ({ x: x + width / 2, y: y + height / 2, width: 0, height: 0 });

/** Moves nodes, and loops with what is inside them. */
export function shiftNodes(file: WorkflowFile, ids: Iterable<string>, by: Point): WorkflowFile {
  const moving = withContents(file, ids);
  const shifted = ({ position = { x: 0, y: 0 } }: WorkflowNode) => ({
    x: Math.round(position.x + by.x),
    y: Math.round(position.y + by.y),
  });
  return {
    ...file,
    nodes: file.nodes.map((node) => (moving.has(node.id) ? { ...node, position: shifted(node) } : node)),
  };
}

/**
 * The innermost loop that a node belongs in when dropped at `box`. Its centre must enter a loop, but it stays in its
 * own for as long as it touches the frame, which lets a frame be stretched.
 */
export function loopAt(
  file: WorkflowFile,
  boxes: Map<string, Box>,
  node: WorkflowNode,
  box: Box,
  catalogue: Catalogue,
  moving: ReadonlySet<string> = new Set(),
): string | undefined {
  if (catalogue.get(node.type)?.role === 'trigger') return undefined;
  return file.nodes
    .flatMap(({ id, type }) => {
      const frame = catalogue.get(type)?.role === 'loop' && !moving.has(id) && boxes.get(id);
      return frame && overlaps(frame, id === node.parent ? box : centreOf(box)) ? [{ id, width: frame.width }] : [];
    })
    .sort((a, b) => a.width - b.width)[0]?.id;
}

/** Ends a drag: each node joins the loop that it lands in, or leaves the one it was taken from. */
export function dropNodes(file: WorkflowFile, ids: Iterable<string>, by: Point, catalogue: Catalogue): WorkflowFile {
  const moving = withContents(file, ids);
  const boxes = boxesOf(file, catalogue);
  const nodes = file.nodes.map((node) => {
    const box = boxes.get(node.id);
    if (!box) return node;
    // A loop's own position matters only once it is empty, and then it should stay where it was last seen.
    const settled = box.x === node.position?.x && box.y === node.position.y;
    const placed = settled ? node : { ...node, position: { x: box.x, y: box.y } };
    if (!moving.has(node.id) || moving.has(node.parent ?? '')) return placed;
    const landing = { ...box, x: box.x + by.x, y: box.y + by.y };
    return { ...placed, parent: loopAt(file, boxes, node, landing, catalogue, moving) };
  });
  return shiftNodes({ ...file, nodes }, moving, by);
}

/** The nearest place at or below `wanted` that covers no node but the loops around it, and no note but a backdrop. */
export function freeSpot(file: WorkflowFile, wanted: Box, parent: string | undefined, catalogue: Catalogue): Point {
  const boxes = boxesOf(file, catalogue);
  const cards = [...boxes.values()];
  const notes = (file.notes ?? []).map(boxOfNote).filter((note) => !cards.some((card) => overlaps(card, note)));
  for (let id = parent; id !== undefined && boxes.delete(id); ) id = findNode(file, id)?.parent;
  const spot = { ...wanted };
  for (const box of [...boxes.values(), ...notes].sort((a, b) => a.y - b.y)) {
    if (overlaps(box, spot)) spot.y = box.y + box.height + CARD.gapY;
  }
  return { x: Math.round(spot.x), y: Math.round(spot.y) };
}

/** Moves a node to a free place in a loop, or with no loop to one below the frames that it was in. */
export function moveInto(file: WorkflowFile, id: string, loop: string | undefined, catalogue: Catalogue): WorkflowFile {
  const box = boxesOf(file, catalogue).get(id);
  if (!box) return file;
  const rest = removeNodes(file, [id]);
  const frame = loop === undefined ? undefined : boxesOf(rest, catalogue).get(loop);
  const wanted = frame ? { ...box, x: frame.x + FRAME.side, y: frame.y + FRAME.top } : box;
  const { x, y } = freeSpot(rest, wanted, loop, catalogue);
  return shiftNodes(updateNode(file, id, { parent: loop }), [id], { x: x - box.x, y: y - box.y });
}

const PULL = 8;

/** The point, moved onto the left or the top edge of another node if one is very near. */
export function inLine(point: Point, boxes: Map<string, Box>, moving: ReadonlySet<string>): Point {
  const others = [...boxes].filter(([id]) => !moving.has(id)).map(([, box]) => box);
  const pulled = (axis: 'x' | 'y') => (others.find((box) => Math.abs(box[axis] - point[axis]) < PULL) ?? point)[axis];
  return { x: pulled('x'), y: pulled('y') };
}
