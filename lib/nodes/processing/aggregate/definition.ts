import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { describeRows, itemsField, pathField } from '../lists/fields';

const OPERATIONS = [
  'count',
  'count distinct',
  'sum',
  'average',
  'minimum',
  'maximum',
  'first',
  'last',
  'list',
] as const;
export type Operation = (typeof OPERATIONS)[number];

export const aggregate = defineNode({
  type: 'aggregate',
  title: 'Aggregate',
  summary: 'Counts, sums or averages a list, as a whole or by group.',
  synonyms: 'sum count group',
  category: 'processing',
  icon: 'sigma',
  config: z.object({
    items: itemsField,
    calculations: field
      .rows('Calculate', {
        operation: field
          .choice('Operation', OPERATIONS, { aliases: { min: 'minimum', max: 'maximum' } })
          .default('count'),
        field: pathField,
        name: field.text('Name', { help: 'Without one, the sum of amount is called sum_amount.' }).optional(),
      })
      .default([{ operation: 'count' }]),
    groupBy: field.list('Group by', { help: 'The result is then a list, with one item for each group.' }).default([]),
  }),
  output: z.object({ result: z.unknown() }),
  main: 'result',
  essentials: ({ calculations }) => describeRows(calculations, 'operation', 'field'),
});
