import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Roster } from './roster';

it('holds what a Map would, through any comings and goings', () => {
  const changes = fc.array(fc.tuple(fc.boolean(), fc.nat(9)), { minLength: 500, maxLength: 900 });
  fc.assert(
    fc.property(changes, (steps) => {
      const [roster, map] = [new Roster(), new Map()];
      for (const [index, [comes, key]] of steps.entries()) {
        if (comes) for (const one of [roster, map]) one.set(key, index);
        else if (roster.delete(key) !== map.delete(key)) throw new Error(`They differ on ${key}.`);
      }
      expect([[...roster], roster.values(), roster.size]).toEqual([[...map], [...map.values()], map.size]);
    }),
    { seed: 1, numRuns: 20 },
  );
});

it('skips those that leave while it is being gone through', () => {
  const roster = new Roster();
  for (let key = 0; key < 1000; key++) roster.set(key, key);
  const seen = [];
  for (const [key] of roster) {
    seen.push(key);
    for (let other = key; other < key + 500; other++) roster.delete(other);
  }
  expect(seen).toEqual([0, 500]);
});
