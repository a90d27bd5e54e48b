import { filterStepwise } from '@/lib/stepwise';
import { implement } from '../../runner';
import { reader } from '../lists/values';
import { comparisons } from './comparisons';
import { filter } from './definition';

export const runFilter = implement(filter, function* ({ items, conditions, match, ignoreCase }) {
  const tests = conditions.map(({ field, comparison, value }) => {
    const [read, test] = [reader(field), comparisons[comparison](value, ignoreCase)];
    return (item: unknown) => test(read(item));
  });
  const quantifier = match === 'all' ? 'every' : 'some';
  return { items: yield* filterStepwise(items, (item) => tests[quantifier]((test) => test(item))) };
});
