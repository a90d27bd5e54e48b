import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { line, set } from '@/tests/support/flows';
import { substanceOf } from '../diff';
import { workflowFile } from '../workflow';
import { excerpt, paste } from './clipboard';
import { overlaps } from './geometry';
import { addNotes, allBoxes, carryNotes, NOTE, removeNotes } from './notes';
import { freeSpot, shiftNodes } from './placement';

const bare = line([set('note', 1, { position: { x: 600, y: 0 } })]);
const noted = addNotes(bare, [{ text: 'Why', position: { x: 600, y: 100 }, size: NOTE.first }]);

it('keeps a note apart from a node of the same id', () => {
  expect(excerpt(noted, ['note'])).not.toHaveProperty('notes');
  expect(excerpt(noted, ['note:note'])).toMatchObject({ nodes: [], notes: [{ text: 'Why' }] });
  expect(removeNotes(noted, new Set(['note:note']))).toStrictEqual(bare);
});

it('pastes a note where it was beside its node, and over nothing', () => {
  const file = workflowFile.parse(paste(noted, excerpt(noted, ['note', 'note:note']), { x: 600, y: 0 }, catalogue));
  const boxes = allBoxes(file, catalogue);
  expect(boxes.get('note:note_2')?.y).toBe((boxes.get('note_2')?.y ?? Number.NaN) + 100);
  const all = [...boxes.values()];
  expect(all.filter((box) => all.some((other) => other !== box && overlaps(box, other)))).toEqual([]);
});

it('keeps a new node off a note, unless that note lies behind nodes', () => {
  const wanted = { x: 600, y: 120, width: 208, height: 74 };
  const backdrop = addNotes(bare, [{ text: '', position: { x: 580, y: -20 }, size: { width: 600, height: 600 } }]);
  expect(freeSpot(noted, wanted, undefined, catalogue).y).toBeGreaterThan(100 + NOTE.first.height);
  expect(freeSpot(backdrop, wanted, undefined, catalogue)).toEqual({ x: 600, y: 120 });
});

it('moves a note with the nearest node when the layout changes', () => {
  const { notes } = carryNotes(noted, shiftNodes(noted, ['note'], { x: -300, y: 40 }), catalogue);
  expect(notes?.[0]?.position).toEqual({ x: 300, y: 140 });
});

it('does not take a note for a change that needs publishing', () => {
  expect(substanceOf(noted)).toBe(substanceOf(bare));
});
