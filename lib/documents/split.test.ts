import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitText } from './split';

const split = (text, by, size, overlap = 0) => splitText(text, { by, size, overlap });
const graphemesOf = (text) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
const PIECES = [
  'One',
  'two',
  ' ',
  '. ',
  '\n',
  '\r\n',
  '\n\n',
  '今天',
  '。',
  '👩‍👩‍👧',
  '🇵🇱',
  'e\u0301',
  'क्षि',
  'น้ำ',
  '# ',
  '؟',
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 80, size: 'max' }).map((pieces) => pieces.join(''));
const modes = fc.constantFrom('characters', 'sentences', 'paragraphs');
const visible = (list) => list.filter((grapheme) => grapheme.trim() !== '');

test('sentences end at the stops of any script, and not where a line was wrapped', () => {
  expect(split('今天下雨。明天晴天。', 'sentences', 6)).toEqual(['今天下雨。', '明天晴天。']);
  expect(split('यह एक है। वह दो है।', 'sentences', 12)).toEqual(['यह एक है।', 'वह दो है।']);
  expect(split('It costs 3.50 now. It was\nmore before.', 'sentences', 30)).toEqual([
    'It costs 3.50 now.',
    'It was\nmore before.',
  ]);
});

test('paragraphs are packed whole, and a heading stays with its text', () => {
  expect(split('One.\n\nTwo.\n\n# Three\n\nFour. Five.', 'paragraphs', 22)).toEqual([
    'One.\n\nTwo.',
    '# Three\n\nFour. Five.',
  ]);
});

test('a sentence that is too long is cut between words', () => {
  expect(split('alpha, beta, gamma', 'paragraphs', 11)).toEqual(['alpha,', 'beta, gamma']);
});

test('an overlap repeats the end of the chunk before', () => {
  expect(split('abcdefgh', 'characters', 4, 2)).toEqual(['abcd', 'cdef', 'efgh']);
  expect(split('Aa aa. Bb bb. Cc cc.', 'sentences', 13, 7)).toEqual(['Aa aa. Bb bb.', 'Bb bb. Cc cc.']);
  expect(() => split('abc', 'characters', 2, 2)).toThrow('smaller than the chunk size');
});

test('no grapheme is cut or lost', () => {
  fc.assert(
    fc.property(texts, modes, fc.integer({ min: 1, max: 40 }), (text, by, size) => {
      const chunks = split(text, by, size);
      expect(visible(chunks.flatMap(graphemesOf))).toEqual(visible(graphemesOf(text)));
      if (by === 'characters') expect(chunks.join('')).toBe(text);
    }),
    { numRuns: 500 },
  );
});

test('an overlap does not begin with the full stop of a word that it leaves out', () => {
  expect(split('One two three. Four five six.', 'sentences', 20, 5)).toEqual(['One two three.', 'Four five six.']);
});

test('with any overlap, chunks keep to their size and hold every grapheme in order', () => {
  fc.assert(
    fc.property(texts, modes, fc.integer({ min: 1, max: 40 }), fc.nat(39), (text, by, size, overlap) => {
      const chunks = split(text, by, size, overlap % size).map(graphemesOf);
      for (const chunk of chunks)
        expect(chunk.length === 1 || (chunk.length > 0 && chunk.join('').length <= size)).toBe(true);
      const missing = visible(graphemesOf(text));
      for (const grapheme of chunks.flat()) if (grapheme === missing[0]) missing.shift();
      expect(missing).toEqual([]);
    }),
    { numRuns: 500 },
  );
});
