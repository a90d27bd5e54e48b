import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toNineDigits } from './digits';

it('gives back any 32-bit float exactly, in at most nine digits', () => {
  const floats = fc.oneof(
    fc.float({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((whole) => Math.fround(whole / 2 ** 33)),
  );
  fc.assert(
    fc.property(floats, (value) => {
      const short = toNineDigits(value);
      expect(Math.fround(short) === value).toBe(true);
      expect(Number(short.toPrecision(9))).toBe(short);
    }),
    { numRuns: 5000 },
  );
});
