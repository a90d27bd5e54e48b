import { mapStepwise, sortStepwise } from '@/lib/stepwise';
import { implement } from '../../runner';
import { compareRanks, rankOf } from '../lists/order';
import { reader } from '../lists/values';
import { sort } from './definition';

export const runSort = implement(sort, function* ({ items, by, limit }) {
  let sorted = items;
  // Sorting is stable, so going from the last field to the first leaves the first in charge.
  for (const { field, direction } of by.toReversed()) {
    const read = reader(field);
    const sign = direction === 'descending' ? -1 : 1;
    const ranked = yield* mapStepwise(sorted, (item) => ({ item, rank: rankOf(read(item)) }));
    const ordered = yield* sortStepwise(
      ranked,
      (a, b) => compareRanks(a.rank, b.rank) * (a.rank.kind === b.rank.kind ? sign : 1),
    );
    sorted = ordered.map(({ item }) => item);
  }
  return { items: sorted.slice(0, limit) };
});
