import { diffWordsWithSpace } from 'diff';
import type { FieldChange } from '@/lib/graph/diff';

/** Past this many changed words, marking each would be slow and would read worse than the two whole texts. */
const MOST_EDITS = 300;

const asShown = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? ''));

interface Piece {
  value: string;
  removed: boolean;
  added: boolean;
}

const replacement = (old: string, fresh: string): Piece[] => [
  { value: old, removed: true, added: false },
  { value: fresh, removed: false, added: true },
];

/** Joins changes that only spaces keep apart, so that a rewritten phrase reads as the old one and then the new. */
function inPhrases(words: Piece[]): Piece[] {
  const phrases: Piece[] = [];
  let [old, fresh] = ['', ''];
  for (const [index, word] of words.entries()) {
    const isGap = word.value.trim() === '' && index > 0 && index < words.length - 1;
    if (word.removed || word.added || isGap) {
      if (!word.added) old += word.value;
      if (!word.removed) fresh += word.value;
    } else {
      phrases.push(...replacement(old, fresh), word);
      [old, fresh] = ['', ''];
    }
  }
  return [...phrases, ...replacement(old, fresh)];
}

/** A field's text, cut into what stayed, what went and what came. */
export function piecesOf({ before, after }: Pick<FieldChange, 'before' | 'after'>) {
  // Quotes tell the text "5" from the number, and show an empty text.
  const quoted = asShown(before) === asShown(after);
  const [old = '', fresh = ''] = [before, after].map((side) => (quoted ? JSON.stringify(side) : asShown(side)));
  const words = /\s/.test(old) && /\s/.test(fresh) && diffWordsWithSpace(old, fresh, { maxEditLength: MOST_EDITS });
  return (words ? inPhrases(words) : replacement(old, fresh))
    .filter(({ value }) => value !== '')
    .map((piece, key) => ({ ...piece, key }));
}
