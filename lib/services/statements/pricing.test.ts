import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decimal, dollars, parseDecimal } from '@/lib/money';
import { planInput } from '../plans/schema';
import { priceMonth } from './pricing';

const day = (number: number) => Date.UTC(2027, 2, number);
const stretch = (terms: object, used = {}, from = day(1), to = day(32)) => ({
  ...{ from, to, runs: 0, calls: 0, modelNanos: 0 },
  plan: planInput.parse({ name: 'Plan', ...terms }),
  ...used,
});
const total = (...stretches: ReturnType<typeof stretch>[]) => priceMonth('2027-03', stretches).totalCents;

it('rounds once, so fractions of a cent add up', () => {
  // 0.4 of a cent each for runs, models and markup.
  expect(total(stretch({ runPriceMicros: 4000, markupBasisPoints: 10_000 }, { runs: 1, modelNanos: 4e6 }))).toBe(1);
  expect([4_999_999, 5_000_000].map((modelNanos) => total(stretch({}, { modelNanos })))).toEqual([0, 1]);
});

it('takes included model usage off after the markup, and never below nothing', () => {
  const terms = { markupBasisPoints: 2500, includedModelCents: 100 };
  expect([2e9, 0.5e9].map((modelNanos) => total(stretch(terms, { modelNanos })))).toEqual([150, 0]);
});

it('charges the same for a month however often the same terms are saved in it', () => {
  const part = fc.record({ runs: fc.nat(500), modelNanos: fc.nat(), at: fc.integer({ min: day(1), max: day(32) }) });
  const amounts = ['baseFeeCents', 'includedRuns', 'runPriceMicros', 'includedModelCents', 'markupBasisPoints'];
  const anyTerms = fc.record(Object.fromEntries(amounts.map((name) => [name, fc.nat(2000)])));
  fc.assert(
    fc.property(anyTerms, fc.array(part, { minLength: 1 }), (terms, parts) => {
      parts.sort((a, b) => a.at - b.at);
      const split = parts.map(({ at, ...used }, index) =>
        stretch(terms, used, index === 0 ? day(1) : at, parts[index + 1]?.at),
      );
      const sum = (name: 'runs' | 'modelNanos') => parts.reduce((all, one) => all + one[name], 0);
      expect(total(...split)).toBe(total(stretch(terms, { runs: sum('runs'), modelNanos: sum('modelNanos') })));
    }),
  );
});

it('does not take back included runs when the allowance shrinks', () => {
  const generous = stretch({ includedRuns: 100, runPriceMicros: 1e6 }, { runs: 80 }, day(1), day(3));
  expect(total(generous, stretch({ includedRuns: 10, runPriceMicros: 1e6 }, { runs: 1 }, day(3)))).toBe(100);
});

it('writes and reads amounts without floating point', () => {
  expect([decimal(-1500, 9), dollars(123_456_789), dollars(-5), dollars(2000, 6)]).toEqual([
    '-0.0000015',
    '$1,234,567.89',
    '-$0.05',
    '$0.002',
  ]);
  const typed = ['19.99', '.5', '', '1.005', '1,5', '-1', '1e3'];
  expect(typed.map((text) => parseDecimal(text, 2))).toEqual([1999, 50, 0, ...Array(4).fill(undefined)]);
});
