import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lexicon } from './lexicon';
import { termsOf, wordsOf } from './terms';

test('a text is read as the same terms that a query of its words would be, whatever was read before', () => {
  const piece = fc.constantFrom(
    'a',
    'B',
    '0',
    '9',
    'z',
    'ing',
    'aaaaa',
    'connections',
    ' ',
    '_',
    '-',
    '\n',
    'é',
    '水',
    '’',
  );
  const lexicon = new Lexicon();
  const check = (text) => {
    const numbers = lexicon.read(text);
    expect(numbers).toEqual(
      wordsOf(text)
        .flatMap(termsOf)
        .map((term) => lexicon.terms.get(term)),
    );
  };
  fc.assert(fc.property(fc.string({ unit: piece, maxLength: 40, size: 'max' }), check), { numRuns: 3000 });
});
