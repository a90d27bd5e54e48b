import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { describeRows, itemsField, listOutput, pathField } from '../lists/fields';

const direction = field
  .choice('Direction', ['ascending', 'descending'], { aliases: { asc: 'ascending', desc: 'descending' } })
  .default('ascending');

export const sort = defineNode({
  type: 'sort',
  title: 'Sort',
  summary: 'Puts the items of a list in order.',
  category: 'processing',
  icon: 'arrow-down-up',
  config: z.object({
    items: itemsField,
    by: field
      .rows('Sort by', { field: pathField, direction }, { help: 'Later rows break ties. Missing values come last.' })
      .default([{ direction: 'ascending' }]),
    limit: field.integer('Keep the first', { min: 0, unit: 'items' }).optional(),
  }),
  ...listOutput,
  essentials: ({ by }) => describeRows(by, 'field', 'direction'),
});
