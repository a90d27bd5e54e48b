import type { Catalogue } from '../node';
import type { WorkflowFile } from '../workflow';
import { boundsOf, type Point, withContents } from './geometry';
import { freshId, namesInUse, renameAll } from './names';
import { addNotes, allBoxes, notesIn, shifted } from './notes';
import { freeSpot, shiftNodes } from './placement';

/** Some nodes and notes, and the edges between them, as a workflow file of their own. */
export function excerpt(file: WorkflowFile, ids: Iterable<string>): WorkflowFile {
  const kept = withContents(file, ids);
  const part: WorkflowFile = {
    format: 1,
    name: file.name,
    description: '',
    nodes: file.nodes
      .filter(({ id }) => kept.has(id))
      .map((node) => (kept.has(node.parent ?? '') ? node : { ...node, parent: undefined })),
    edges: file.edges.filter(({ from, to }) => kept.has(from) && kept.has(to)),
  };
  return addNotes(part, notesIn(file, kept));
}

/** Adds another file's nodes, last in the file. Those whose ids are taken get new ones, and still refer to each other. */
export function paste(file: WorkflowFile, pasted: WorkflowFile, at: Point, catalogue: Catalogue): WorkflowFile {
  if (pasted.nodes.length === 0 && !pasted.notes?.length) return file;
  const taken = namesInUse(file);
  const inUse = new Set([...taken, ...namesInUse(pasted)]);
  const renames = new Map<string, string>();
  for (const { id } of pasted.nodes.filter((node) => taken.has(node.id))) {
    const fresh = freshId(id, inUse);
    renames.set(id, fresh);
    inUse.add(fresh);
  }
  const copy = renameAll(pasted, renames, catalogue);
  const bounds = boundsOf([...allBoxes(copy, catalogue).values()]);
  const spot = freeSpot(file, { ...bounds, ...at }, undefined, catalogue);
  const ids = copy.nodes.map(({ id }) => id);
  const by = { x: spot.x - bounds.x, y: spot.y - bounds.y };
  const { nodes, edges, notes = [] } = shiftNodes(copy, ids, by);
  const joined = { ...file, nodes: [...file.nodes, ...nodes], edges: [...file.edges, ...edges] };
  return addNotes(
    joined,
    notes.map((note) => ({ ...note, ...shifted(note, by) })),
  );
}
