import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { isObject } from '@/lib/json';

export const set = defineNode({
  type: 'set',
  title: 'Set',
  summary: 'Builds a value from text and expressions.',
  synonyms: 'variable assign transform',
  category: 'processing',
  icon: 'braces',
  config: z.object({ values: field.values('Values').default({}) }),
  essentials: ({ values }) => (isObject(values) ? Object.keys(values).join(', ') : ''),
});
