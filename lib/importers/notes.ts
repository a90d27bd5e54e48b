import type { Note } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import type { Translation } from './translation';

const SIZE = { width: 360, height: 240 };
const GAP = 24;
const PER_ROW = 4;

/** The nodes are laid out anew, so the notes stand in rows above them. What was written on nodes shares the last. */
export function notesAbove(
  made: Translation,
  stickies: Pick<Note, 'text' | 'colour'>[],
  described: [title: string, text: string][],
): { notes?: Note[] } {
  const lines = described.filter(([, text]) => text.trim()).map(([title, text]) => `${title}: ${text.trim()}`);
  const written: typeof stickies = [...stickies, { text: lines.join('\n\n') }].filter(({ text }) => text);
  if (written.length > LIMITS.notes || written.some(({ text }) => text.length > LIMITS.noteCharacters))
    made.remark(undefined, `Only ${LIMITS.notes} notes were kept, and ${LIMITS.noteCharacters} characters of each.`);
  const kept = written.slice(0, LIMITS.notes);
  const rows = Math.ceil(kept.length / PER_ROW);
  const notes = kept.map(({ text, colour = 'yellow' }, index) => ({
    id: made.id('note'),
    text: text.slice(0, LIMITS.noteCharacters),
    colour,
    position: {
      x: (index % PER_ROW) * (SIZE.width + GAP),
      y: (Math.floor(index / PER_ROW) - rows) * (SIZE.height + GAP) - 2 * GAP,
    },
    size: SIZE,
  }));
  return notes.length > 0 ? { notes } : {};
}
