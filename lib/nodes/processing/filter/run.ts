import { filterStepwise } from '@/lib/stepwise';
import { andThen, calculate, isLarge } from '../../aside';
import { implement } from '../../runner';
import { testOf } from './conditions';
import { filter } from './definition';

function* kept(items: unknown[], keeps: (item: unknown) => boolean) {
  return { items: yield* filterStepwise(items, keeps) };
}

export const runFilter = implement(filter, (config, step) => {
  const { items, conditions } = config;
  const hasPattern = conditions.some(({ comparison }) => comparison === 'matches pattern');
  if (!hasPattern || !isLarge('verdictsOf', config)) return kept(items, testOf(config));
  return andThen(calculate('verdictsOf', config, step), (verdicts) => ({
    items: items.filter((_, at) => verdicts[at]),
  }));
});
