import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SECTIONS } from '@/bench/suites/limits/table';
import { LIMITS } from '@/lib/limits';

const cases = Object.values(SECTIONS).flatMap((section) => Object.entries(section));

test('each limit has one case in the limits suite', () => {
  expect(cases.map(([name]) => name).sort()).toEqual(Object.keys(LIMITS).sort());
});

test('each test that a case names exists', () => {
  const named = cases.filter(([, one]) => 'test' in one);
  expect(named.filter(([, { file, test }]) => !readFileSync(file, 'utf8').includes(test))).toEqual([]);
});
