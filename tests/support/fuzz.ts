import fc from 'fast-check';
import { MillraceError } from '@/lib/errors';

/** FUZZ=20 runs each property twenty times as often, from a new seed. */
const FACTOR = Number(process.env.FUZZ ?? 1);

export const fuzz = <Values>(runs: number, property: fc.IProperty<Values>) => fc.assert(property, fuzzing(runs));

export const fuzzing = (runs: number) => ({ numRuns: runs * FACTOR });

/** Text made of a language's own marks in any order, which reaches further into its parser than random letters do. */
export function soup(marks: string, maxLength = 14) {
  const mark = fc.constantFrom(...marks.trim().split(/\s+/), ' ', '\n');
  const odd = fc.constantFrom('\0', '\ud83d', '😀', 'é', '\u2028', '\r', '\t');
  return fc
    .array(fc.oneof({ arbitrary: mark, weight: 20 }, odd), { maxLength, size: 'max' })
    .map((all) => all.join(''));
}

/** The result, or the error that a user would be shown. Any other error is thrown. */
export function outcomeOf<Value>(work: () => Value): { value?: Value; error?: MillraceError } {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof MillraceError) return { error };
    throw error;
  }
}

/** Any JSON value, rich in these texts and in keys that JavaScript gives a meaning. */
export function jsonWith(texts: string[], keys: string[], maxDepth = 3) {
  const key = fc.constantFrom(...keys, 'toString', 'valueOf', '__proto__', 'constructor', 'length', '');
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth },
      fc.constantFrom(...texts, '', 'constructor', '__proto__'),
      fc.constantFrom(null, true, false, 0, 1, -1, 2.5, 1e21),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    ),
  })).value;
}
