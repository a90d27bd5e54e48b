import { implement } from '../../runner';
import { search } from './definition';

export const runSearch = implement(search, async ({ stores, budgetUsd, budgetTokens, ...query }, step) => ({
  matches: await step.knowledge.search(stores, query, { budgetUsd, budgetTokens }),
}));
