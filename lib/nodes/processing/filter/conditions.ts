import type { ConfigOf } from '@/lib/graph/node';
import { reader } from '../lists/values';
import { comparisons } from './comparisons';
import type { filter } from './definition';

type Config = ConfigOf<typeof filter>;

export function testOf({ conditions, match, ignoreCase }: Config): (item: unknown) => boolean {
  const tests = conditions.map(({ field, comparison, value }) => {
    const [read, test] = [reader(field), comparisons[comparison](value, ignoreCase)];
    return (item: unknown) => test(read(item));
  });
  const quantifier = match === 'all' ? 'every' : 'some';
  return (item) => tests[quantifier]((test) => test(item));
}

/** For each item, whether it is kept. */
export const verdictsOf = (config: Config) => config.items.map(testOf(config));
