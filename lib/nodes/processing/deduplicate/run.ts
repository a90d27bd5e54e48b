import { filterStepwise } from '@/lib/stepwise';
import { implement } from '../../runner';
import { identity, isMissing, reader } from '../lists/values';
import { deduplicate } from './definition';

export const runDeduplicate = implement(deduplicate, function* ({ items, by, keep, ignoreCase }) {
  const readers = by.map(reader);
  const seen = new Set<string>();
  const isNew = (item: unknown) => {
    const values = readers.map((read) => read(item));
    // Two people with no e-mail address are not the same person.
    if (values.length > 0 && values.every(isMissing)) return true;
    const key = identity(values.length > 0 ? values : item, ignoreCase);
    return !seen.has(key) && Boolean(seen.add(key));
  };
  const kept = yield* filterStepwise(keep === 'first' ? items : items.toReversed(), isNew);
  return { items: keep === 'first' ? kept : kept.reverse() };
});
