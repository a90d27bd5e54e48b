import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import { budgetFields } from '../../ai/budget';
import { queryFields } from '../fields';
import { match, storeName } from '../shapes';

export const search = defineNode({
  type: 'search',
  title: 'Search',
  summary: 'Finds the passages that best answer a query, in one or more stores.',
  synonyms: 'rag retrieve knowledge',
  category: 'ai',
  icon: 'search',
  effect: 'composed',
  config: z.object({
    stores: field.custom('Stores', 'stores', z.array(storeName).min(1, 'Name a store').max(LIMITS.storesPerSearch), {
      help: 'By name. Each embeds the query with its own model.',
    }),
    ...queryFields(0.3),
    ...budgetFields,
  }),
  output: z.object({ matches: z.array(match) }),
  main: 'matches',
  essentials: ({ stores }) => (Array.isArray(stores) ? stores.join(', ') : ''),
});
