import { implement } from '../../runner';
import { compareRanks, rankOf } from '../lists/order';
import { reader } from '../lists/values';
import { sort } from './definition';

export const runSort = implement(sort, ({ items, by, limit }) => {
  // Sorting is stable, so going from the last field to the first leaves the first in charge.
  const sorted = by.reduceRight((list, { field, direction }) => {
    const read = reader(field);
    const sign = direction === 'descending' ? -1 : 1;
    return list
      .map((item) => ({ item, rank: rankOf(read(item)) }))
      .sort((a, b) => compareRanks(a.rank, b.rank) * (a.rank.kind === b.rank.kind ? sign : 1))
      .map(({ item }) => item);
  }, items);
  return { items: sorted.slice(0, limit) };
});
