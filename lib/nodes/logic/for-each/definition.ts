import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { asText } from '@/lib/json';
import { LIMITS } from '@/lib/limits';

export const forEach = defineNode({
  type: 'for-each',
  title: 'For each',
  summary: 'Runs the nodes inside it once for each item of a list.',
  synonyms: 'loop iterate iteration batch map',
  category: 'logic',
  icon: 'repeat',
  role: 'loop',
  config: z.object({
    items: field.custom('Items', 'value', z.custom<unknown[]>(Array.isArray, 'This must be a list'), {
      placeholder: '{{ $json.items }}',
    }),
    concurrency: field.integer('At the same time', { min: 1, max: LIMITS.loopConcurrency, unit: 'items' }).default(1),
    onItemError: field
      .choice('If an item fails', ['fail', 'continue'], {
        titles: { fail: 'Fail the loop', continue: "Go on, with the error as that item's result" },
      })
      .default('fail'),
  }),
  output: z.object({ items: z.array(z.unknown()) }),
  main: 'items',
  essentials: ({ items }) => (Array.isArray(items) ? `${items.length} items` : asText(items ?? '')),
});
