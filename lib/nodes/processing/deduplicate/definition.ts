import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { ignoreCaseField, itemsField, listOutput } from '../lists/fields';

export const deduplicate = defineNode({
  type: 'deduplicate',
  title: 'Deduplicate',
  summary: 'Drops the repeated items of a list.',
  synonyms: 'unique distinct',
  category: 'processing',
  icon: 'copy-minus',
  config: z.object({
    items: itemsField,
    by: field
      .list('Fields to compare', {
        help: 'With none, whole items are compared. An item that has none of them is kept.',
      })
      .default([]),
    keep: field.choice('Keep', ['first', 'last']).default('first'),
    ignoreCase: ignoreCaseField,
  }),
  ...listOutput,
  essentials: ({ by }) => (Array.isArray(by) ? by.join(', ') : ''),
});
