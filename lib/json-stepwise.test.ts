import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { countingSteps } from '@/tests/support/simulation';
import { parseStepwise, stringifyStepwise } from './json-stepwise';
import { allAtOnce, sortStepwise } from './stepwise';

function outcome(read) {
  try {
    return JSON.stringify(read());
  } catch (error) {
    return error.message;
  }
}

const rows = (length) => Array.from({ length }, (_, n) => ({ n, text: `a "${n}", [b] {c} \\`, tags: [n, null] }));
const { value: mixed } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(rows(900), '\\"'.repeat(20_000), undefined, new Date(0), [], {}),
    fc.jsonValue({ maxDepth: 1 }),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('a', '__proto__', '2', '1', '"],', 'k'.repeat(40_000)), tie('value'), { maxKeys: 4 }),
  ),
}));

it('writes and reads what JSON does, for values of any shape', () => {
  const agrees = fc.property(mixed, fc.constantFrom(0, 1), (value, indent) => {
    expect(allAtOnce(stringifyStepwise([value]))).toBe(JSON.stringify([value]));
    const text = JSON.stringify([value], null, indent);
    expect(JSON.stringify(allAtOnce(parseStepwise(text)))).toBe(JSON.stringify([value]));
  });
  fc.assert(agrees, { seed: 1, numRuns: 150 });
});

it('takes and refuses the texts that JSON does, in its words', () => {
  const large = JSON.stringify(rows(900));
  const marks = fc.array(fc.constantFrom(...'[]{},: "1\u00a0', '"a":', '[]', large), { maxLength: 3 });
  const frames = fc.constantFrom('_[_L_]_', '[_L_,_L_]', '{_"a":_L_}', '{"a":L_,_"a":1_}', '[L,[_L]_]');
  const agrees = fc.property(frames, fc.nat(), marks, (frame, place, inserted) => {
    const parts = frame.split('_');
    parts.splice(1 + (place % (parts.length - 1)), 0, ...inserted);
    const text = parts.map((part) => (part === large ? part : part.replaceAll('L', large))).join('');
    expect(outcome(() => allAtOnce(parseStepwise(text)))).toBe(outcome(() => JSON.parse(text)));
  });
  fc.assert(agrees, { seed: 1, numRuns: 400 });
});

it('handles only a small piece of a large value at once, and a small value in one step', () => {
  const value = { input: { first: 1, rows: rows(20_000), byId: { ...rows(20_000) } } };
  const text = JSON.stringify(value, null, 1);
  const [parse, stringify] = [vi.spyOn(JSON, 'parse'), vi.spyOn(JSON, 'stringify')];
  const counts = [countingSteps(parseStepwise(text)).count, countingSteps(stringifyStepwise(value)).count];
  const pieces = [...parse.mock.calls.map(([piece]) => piece), ...stringify.mock.results.map(({ value }) => value)];
  vi.restoreAllMocks();
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(50_000);
  expect(Math.min(...counts)).toBeGreaterThan(40);
  expect([countingSteps(parseStepwise('[1]')).count, countingSteps(stringifyStepwise(rows(9))).count]).toEqual([1, 1]);
});

it('sorts stably, with few comparisons in each step', () => {
  const items = Array.from({ length: 20_000 }, (_, n) => ({ n, key: (n * 7919) % 97 }));
  let [compared, most, step] = [0, 0, undefined];
  const steps = sortStepwise(items, (a, b) => ++compared && a.key - b.key);
  for (; !step?.done; compared = 0) {
    step = steps.next();
    most = Math.max(most, compared);
  }
  expect(step.value).toEqual(items.toSorted((a, b) => a.key - b.key));
  expect(most).toBeLessThan(5000);
});
