import { afterEach, expect, it, vi } from 'vitest';
import { newId } from './ids';

afterEach(() => vi.useRealTimers());

it('gives ids in order, also many in one millisecond and after the clock steps back', () => {
  vi.useFakeTimers();
  const batch = () => Array.from({ length: 3000 }, () => newId('run'));
  const ids = batch();
  vi.setSystemTime(Date.now() - 60_000);
  ids.push(...batch());
  vi.setSystemTime(Date.now() + 120_000);
  ids.push(...batch());

  expect(ids.toSorted()).toEqual(ids);
  expect(ids.toSorted(new Intl.Collator('en').compare)).toEqual(ids);
  expect(ids.filter((id) => !/^run_[0-9a-z]{27}$/.test(id))).toEqual([]);
  expect(new Set(ids.map((id) => id.slice(-16))).size).toBe(ids.length);
});
