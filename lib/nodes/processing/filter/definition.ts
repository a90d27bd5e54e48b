import { z } from 'zod';
import { isTemplate } from '@/lib/expression';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import { isObject } from '@/lib/json';
import { patternFault } from '@/lib/schema/faults';
import { describeRows, ignoreCaseField, itemsField, listOutput, pathField } from '../lists/fields';

export const COMPARISONS = [
  'equals',
  'does not equal',
  'is greater than',
  'is at least',
  'is less than',
  'is at most',
  'contains',
  'does not contain',
  'starts with',
  'ends with',
  'is one of',
  'matches pattern',
  'is empty',
  'is not empty',
] as const;

function checkConditions(conditions: unknown): Finding[] {
  if (!Array.isArray(conditions)) return [];
  return conditions.filter(isObject).flatMap(({ comparison, value }, index) => {
    const finding = (code: string, message: string) => [
      { code, field: 'conditions', message: `Condition ${index + 1}: ${message}` },
    ];
    if (value === undefined && !/empty$/i.test(String(comparison)))
      return finding('MISSING_PARAMETER', 'Fill in "Value".');
    const fault = comparison === 'matches pattern' && !isTemplate(String(value)) && patternFault(String(value));
    return fault ? finding(fault.code, fault.message) : [];
  });
}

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
