import { expect, test } from 'vitest';
import { checkLimits } from './json';
import { LIMITS } from './limits';

const rows = (count) => Array.from({ length: count }, (_, n) => ({ n, name: `row ${n}` }));
const nested = (value, depth) => (depth === 0 ? value : nested([value], depth - 1));

test('a long list measures the same each time, alone or inside another value', () => {
  const list = rows(1000);
  const first = checkLimits(list);
  expect(checkLimits(list)).toEqual(first);
  expect(checkLimits({ list })).toEqual(checkLimits({ list: rows(1000) }));
});

test('a long list that has grown is measured anew', () => {
  const list = rows(1000);
  checkLimits(list);
  list.push(Number.NaN);
  expect(checkLimits(list)).toEqual({ size: checkLimits(rows(1000)).size + 4, exact: false });
});

test('what JSON cannot hold is noticed inside a known list and beside it', () => {
  const [clean, spoilt] = [rows(1000), [...rows(1000), undefined]];
  for (const _ of [1, 2]) {
    expect(checkLimits([undefined, clean]).exact).toBe(false);
    expect(checkLimits(clean).exact).toBe(true);
    expect(checkLimits([spoilt, clean]).exact).toBe(false);
  }
});

test('a known list still counts towards the limits of depth and size', () => {
  const list = rows(1000);
  checkLimits(list);
  expect(() => checkLimits(nested(list, LIMITS.valueDepth))).toThrow(/nested more than/);
  expect(() => checkLimits(Array(100_000).fill(list))).toThrow(/larger than/);
});
