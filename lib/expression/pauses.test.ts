import { expect, it } from 'vitest';
import { fuelLeft } from './fuel';
import { compileExpression, compileTemplate, evaluateStepwise } from './index';

const bindings = { path: ([name]) => ({ read: (data) => data[name], length: 1 }) };
const shuffled = (length) => Array.from({ length }, (_, n) => (n * 7919) % length);
const data = { list: shuffled(40_000), few: shuffled(1500) };

/** Takes a step of each in turn, as runs of one workflow do, and counts them. */
function interleaved(evaluate, ...inputs) {
  const jobs = inputs.map((input) => ({ steps: evaluateStepwise(() => evaluate(input)), count: 0 }));
  while (jobs.some(({ done }) => !done))
    for (const job of jobs.filter(({ done }) => !done)) Object.assign(job, job.steps.next(), { count: job.count + 1 });
  return jobs;
}

it.each([
  'list.filter(n => n % 2).map((n, i, all) => n * i + all.length).toSorted((a, b) => b - a).slice(0, 9)',
  'list.map(n => ({ n, k: n % 7 })).toSorted((a, b) => a.k - b.k).map(({ n }) => n)',
  '[list.reduce((sum, n, i) => sum + n * i), list.flatMap(n => [n, n]).reduce((sum, n) => sum + n, 0.5)]',
  'few.filter(a => few.some(b => b === a * 2)).length + few.slice(0, 3).map(a => list.filter(b => b < a).length)[2]',
  'list.find(n => n > 5) ? Array.from(list, n => n + 1).length : 0',
  '[list.find(n => n === 39_999), list.findIndex(n => n < 0), list.findLast((n, i) => i < 5), list.findLastIndex(n => !n)]',
  '[few.some(a => few.every(b => b <= a)), list.every(n => n >= 0), list.every((n, i) => i < 39_000), list.some(n => n < 0)]',
  Array(12).fill('list.map(n => n + 1)[9]').join(' + '),
])('gives what JavaScript does for %s, in many steps and beside another run', (source) => {
  const evaluate = compileExpression(source, bindings);
  const inputs = [data, { list: data.list.toReversed(), few: data.few.slice(9) }];
  const jobs = interleaved(evaluate, ...inputs);
  const inJavaScript = new Function('{ list, few }', `return ${source}`);
  expect(JSON.stringify(jobs.map(({ value }) => value))).toBe(JSON.stringify(inputs.map(inJavaScript)));
  expect(jobs[0].count).toBeGreaterThan(1);
});

it('counts the same work with pauses as without, and stops at the limit with the place of the fault', () => {
  const fill = compileTemplate('{{ list.map(n => n + 1).length }} {{ list.filter(n => n % 3 > 1).length }}', bindings);
  const atOnce = [fill(data), fuelLeft()];
  expect([interleaved(fill, data)[0].value, fuelLeft()]).toEqual(atOnce);
  const costly = compileTemplate('{{ list.filter(n => "x".repeat(9000)) }}', bindings);
  expect(() => interleaved(costly, data)).toThrow(/^In `list.filter.*too much work/);
});

it('takes no steps over little data, and reads what leads to a long call once', () => {
  expect(evaluateStepwise(() => compileExpression('few.map(n => n + 1).length', bindings)(data))).toBe(1500);
  let reads = 0;
  const counting = { path: () => ({ read: () => ++reads && data.list, length: 1 }) };
  interleaved(compileExpression('list.map(n => n + 1).filter(n => n % 2 > 0).length', counting), data);
  expect(reads).toBe(1);
});
