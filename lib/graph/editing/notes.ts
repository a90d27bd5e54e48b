import type { Catalogue } from '../node';
import type { Note, WorkflowFile } from '../workflow';
import { type Box, boxesOf, type Point, type Size } from './geometry';
import { freshId } from './names';

export const NOTE = { first: { width: 240, height: 112 }, least: { width: 120, height: 48 } } as const;

/** A note's name in a selection. A node's id has no colon, and an edge's key has two. */
export const noteKey = ({ id }: Pick<Note, 'id'>) => `note:${id}`;

export const boxOfNote = ({ position, size }: Note): Box => ({ ...position, ...size });

export const notesIn = ({ notes = [] }: WorkflowFile, keys: ReadonlySet<string>) =>
  notes.filter((note) => keys.has(noteKey(note)));

/** Where each node and note is drawn. */
export function allBoxes(file: WorkflowFile, catalogue: Catalogue): Map<string, Box> {
  const boxes = boxesOf(file, catalogue);
  for (const note of file.notes ?? []) boxes.set(noteKey(note), boxOfNote(note));
  return boxes;
}

function withNotes({ notes: _, ...file }: WorkflowFile, notes: Note[]): WorkflowFile {
  return notes.length > 0 ? { ...file, notes } : file;
}

function changeNotes(file: WorkflowFile, keys: ReadonlySet<string>, change: (note: Note) => Partial<Note>) {
  const notes = file.notes?.map((note) => (keys.has(noteKey(note)) ? { ...note, ...change(note) } : note));
  return withNotes(file, notes ?? []);
}

export function shifted({ position }: Note, by: Point): Pick<Note, 'position'> {
  return { position: { x: Math.round(position.x + by.x), y: Math.round(position.y + by.y) } };
}

/** Adds notes, last in the file, under ids that are free. */
export function addNotes(file: WorkflowFile, added: Omit<Note, 'id'>[]): WorkflowFile {
  const notes = [...(file.notes ?? [])];
  for (const note of added) notes.push({ ...note, id: freshId('note', new Set(notes.map(({ id }) => id))) });
  return withNotes(file, notes);
}

export const updateNote = (file: WorkflowFile, key: string, change: Partial<Note>) =>
  changeNotes(file, new Set([key]), () => change);

export const shiftNotes = (file: WorkflowFile, keys: ReadonlySet<string>, by: Point) =>
  changeNotes(file, keys, (note) => shifted(note, by));

export function resizeNote(file: WorkflowFile, key: string, { width, height }: Size): WorkflowFile {
  const fitted = (length: number, least: number) => Math.round(Math.max(length, least));
  const size = { width: fitted(width, NOTE.least.width), height: fitted(height, NOTE.least.height) };
  return updateNote(file, key, { size });
}

export const removeNotes = (file: WorkflowFile, keys: ReadonlySet<string>) =>
  withNotes(file, file.notes?.filter((note) => !keys.has(noteKey(note))) ?? []);

function gap(a: Box, b: Box): number {
  const across = Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width);
  return Math.hypot(across, Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height));
}

/** After a new layout, moves each note as far as the node that it was nearest to has moved. */
export function carryNotes(before: WorkflowFile, after: WorkflowFile, catalogue: Catalogue): WorkflowFile {
  const [was, now] = [[...boxesOf(before, catalogue)], boxesOf(after, catalogue)];
  return changeNotes(after, new Set(after.notes?.map(noteKey)), (note) => {
    const [id = '', from] = was.toSorted(([, a], [, b]) => gap(a, boxOfNote(note)) - gap(b, boxOfNote(note)))[0] ?? [];
    const to = now.get(id);
    return from && to ? shifted(note, { x: to.x - from.x, y: to.y - from.y }) : {};
  });
}
