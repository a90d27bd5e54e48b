import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Spending } from './spending';

const price = { fixedNanos: 0, inputTokenNanos: 10, outputTokenNanos: 30 };
const bound = (inputTokens, outputTokens, rest) => ({
  provider: 'p',
  model: 'm',
  inputTokens,
  outputTokens,
  capped: true,
  price,
  ...rest,
});
const charge = (inputTokens, outputTokens) => ({
  inputTokens,
  outputTokens,
  costNanos: inputTokens * 10 + outputTokens * 30,
});

function spend(spending, call, limits, used) {
  const { hold } = spending.admit(call, limits);
  const scopes = limits.map(({ scope }) => scope);
  spending.hold(scopes, hold);
  if (used) spending.settle(scopes, hold, used, false);
  return hold;
}

test('a call that does not fit waits for those in flight, is then capped, and is at last refused', () => {
  const spending = new Spending();
  const limits = [{ scope: '', budgetTokens: 200 }];
  const hold = spend(spending, bound(10, 100), limits);
  expect(spending.admit(bound(10, 100), limits)).toEqual({ wait: true });
  spending.settle([''], hold, charge(10, 100), false);
  expect(spending.admit(bound(10, 100), limits)).toMatchObject({ wait: false, outputTokens: 80 });
  expect(() => spending.admit(bound(90, 100), limits)).toThrow(expect.objectContaining({ code: 'BUDGET_EXCEEDED' }));
});

test('a call in flight with no cap holds up every call under a budget', () => {
  const spending = new Spending();
  spend(spending, bound(10, 100, { capped: false }), [{ scope: '' }]);
  expect(spending.admit(bound(1, 1), [{ scope: '', budgetTokens: 1e9 }])).toEqual({ wait: true });
});

test('a dollar budget refuses an unknown price', () => {
  const admit = () => new Spending().admit(bound(1, 1, { price: null }), [{ scope: '', budgetUsd: 5 }]);
  expect(admit).toThrow(expect.objectContaining({ code: 'PRICE_UNKNOWN' }));
});

test('a lost call counts against the budget at its bound, and in the totals at its estimate', () => {
  const spending = new Spending();
  const limits = [{ scope: '', budgetTokens: 150 }];
  spending.settle([''], spend(spending, bound(40, 100), limits), charge(10, 0), true);
  expect(spending.totalTokens).toBe(10);
  expect(spending.admit(bound(1, 100), limits).outputTokens).toBe(9);
});

test("a sub-workflow's budget counts only its own calls", () => {
  const spending = new Spending();
  spend(spending, bound(500, 500), [{ scope: '' }], charge(500, 500));
  expect(spending.admit(bound(10, 50), [{ scope: 'sub/', budgetTokens: 100 }, { scope: '' }]).outputTokens).toBe(50);
});

test('however calls overlap and whatever they use within their bounds, no budget is passed', () => {
  const move = fc.record({
    input: fc.nat(200),
    output: fc.integer({ min: 1, max: 300 }),
    settles: fc.boolean(),
    share: fc.nat(100),
  });
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 2000 }),
      fc.integer({ min: 1, max: 50_000 }),
      fc.array(move, { size: 'medium' }),
      (budgetTokens, nanos, moves) => {
        const spending = new Spending();
        const limits = [{ scope: '', budgetTokens, budgetUsd: nanos / 1e9 }];
        const inFlight = [];
        for (const { input, output, settles, share } of moves) {
          if (settles) inFlight.shift()?.(share / 100);
          try {
            const { wait, hold, outputTokens } = spending.admit(bound(input, output), limits);
            if (wait) continue;
            spending.hold([''], hold);
            inFlight.push((part) => spending.settle([''], hold, charge(input, Math.floor(outputTokens * part)), false));
          } catch (error) {
            expect(error.code).toBe('BUDGET_EXCEEDED');
          }
        }
        for (const settle of inFlight) settle(1);
        expect(spending.totalTokens).toBeLessThanOrEqual(budgetTokens);
        expect(spending.costNanos).toBeLessThanOrEqual(nanos);
      },
    ),
    { seed: 20270104, numRuns: 500 },
  );
});
