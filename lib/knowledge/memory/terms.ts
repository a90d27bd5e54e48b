import { stemmer } from 'stemmer';

const UNSPACED =
  '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const RUN = new RegExp(`([${UNSPACED}]+)|[^${UNSPACED}]+`, 'gu');
/** Accents of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. Other marks spell the word. */
const ACCENTS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]/g;
const LONGEST_TERM = 64;

/** Words that say nothing of what a question is about. */
const FILLERS = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have how i if in into is it its of on
  or should so such than that the their there these they this to was we were what when where which who why will with would you`.split(
    /\s+/,
  ),
);

export const wordsOf = (text: string): string[] => text.normalize('NFKC').toLowerCase().match(WORD) ?? [];

/** A script that does not mark where words end gives each character, and each pair of neighbours. */
export function termsOf(word: string): string[] {
  return [...word.matchAll(RUN)].flatMap(([run, unspaced]) => {
    if (unspaced) return [...run].flatMap((one, at, all) => (at === 0 ? one : [one, all[at - 1] + one]));
    const plain = run.slice(0, LONGEST_TERM).normalize('NFD').replace(ACCENTS, '');
    return /^[a-z]+$/.test(plain) ? stemmer(plain) : plain || [];
  });
}

export function queryTerms(query: string): string[] {
  const words = wordsOf(query);
  const telling = words.filter((word) => !FILLERS.has(word));
  return [...new Set((telling.length > 0 ? telling : words).flatMap(termsOf))];
}
