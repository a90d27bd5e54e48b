import { boxesOf, CARD } from '@/lib/graph/editing/geometry';
import { layOut } from '@/lib/graph/layout';
import type { Slot, WorkflowEdge, WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';

/** A workflow before it has its places on the canvas. */
export interface Sketch extends Pick<WorkflowFile, 'name' | 'description' | 'nodes'> {
  edges: WorkflowEdge[][];
  /** A heading, and then paragraphs. */
  note: string[];
  /** Each node's column and row, where the automatic layout would hide wires or run too wide. Loops need none. */
  places?: Record<string, [column: number, row: number]>;
}

type Rest = Pick<WorkflowNode, 'parent' | 'onError'>;

export function node(id: string, type: string, label: string, config: JsonObject = {}, rest?: Rest): WorkflowNode {
  return { id, type, label, config, ...rest };
}

/** Edges from each node to the next. `check.fail` leaves `check` by its port `fail`. */
export function path(...stops: string[]): WorkflowEdge[] {
  return stops.slice(1).map((next, at) => {
    const [from = '', port] = String(stops[at]).split('.');
    return { from, to: next.replace(/\..*/, ''), ...(port && { port }) };
  });
}

export const wire = (from: string, slot: Slot, ...served: string[]) => served.map((to) => ({ from, to, slot }));

/** A cautious measure of the canvas's type, so that no line of a note is cut off. */
const NOTE = { width: 3 * CARD.width + 2 * CARD.gapX, lineCharacters: 100, lineHeight: 20, padding: 24 };

const GRID = { column: CARD.width + CARD.gapX, row: 170 };

function placed(file: WorkflowFile, places: NonNullable<Sketch['places']>): WorkflowFile {
  const onGrid = file.nodes.map((node) => {
    const [column = 0, row = 0] = places[node.id] ?? [];
    return { ...node, position: { x: Math.round(column * GRID.column), y: Math.round(row * GRID.row) } };
  });
  const boxes = boxesOf({ ...file, nodes: onGrid }, catalogue);
  const nodes = onGrid.map((node) => {
    const { x, y } = boxes.get(node.id) ?? node.position;
    return { ...node, position: { x, y } };
  });
  return { ...file, nodes };
}

export function draw({ note, edges, places, ...sketch }: Sketch): WorkflowFile {
  const lines = note.reduce((sum, { length }) => sum + Math.ceil(length / NOTE.lineCharacters), 0);
  const size = { width: NOTE.width, height: lines * NOTE.lineHeight + NOTE.padding };
  const position = { x: 0, y: -size.height - CARD.gapY };
  const notes = [{ id: 'note', text: note.join('\n'), position, size }];
  // An agent that takes all active workflows should not gain a demo, or a whole job, unasked.
  const file: WorkflowFile = { format: 1, ...sketch, activeAsTool: false, edges: edges.flat(), notes };
  return places ? placed(file, places) : layOut(file, catalogue);
}
