import fc from 'fast-check';
import { expect, it } from 'vitest';
import { piecesOf } from './pieces';

it('ends a piece with a sentence, or else with a word', () => {
  expect(piecesOf('One two. Three four. Five six.', 22)).toEqual(['One two. Three four. ', 'Five six.']);
  expect(piecesOf('alpha beta gamma', 13)).toEqual(['alpha beta ', 'gamma']);
});

it('loses nothing, keeps to the limit and splits no character', () => {
  const keeps = fc.property(fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }), (text) => {
    const pieces = piecesOf(text, 20);
    expect(pieces.join('')).toBe(text);
    expect(pieces.filter((piece) => Buffer.byteLength(piece) > 20 || /\p{Cs}/u.test(piece))).toEqual([]);
  });
  fc.assert(keeps, { seed: 1 });
});
