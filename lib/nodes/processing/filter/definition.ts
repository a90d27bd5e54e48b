import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { describeRows, ignoreCaseField, itemsField, listOutput, pathField } from '../lists/fields';
import { COMPARISONS, checkConditions } from './comparisons';

export const filter = defineNode({
  type: 'filter',
  title: 'Filter',
  summary: 'Keeps the items of a list that meet your conditions.',
  category: 'processing',
  icon: 'funnel',
  config: z.object({
    items: itemsField,
    conditions: field.rows('Conditions', {
      field: pathField,
      comparison: field.choice('Comparison', COMPARISONS).default('equals'),
      value: field.value('Value', { appliesWhen: ({ comparison }) => !/empty$/i.test(String(comparison)) }).optional(),
    }),
    match: field.choice('Conditions to meet', ['all', 'any']).default('all'),
    ignoreCase: ignoreCaseField,
  }),
  ...listOutput,
  essentials: ({ conditions }) => describeRows(conditions, 'field', 'comparison', 'value'),
  check: ({ conditions }) => checkConditions(conditions),
});
