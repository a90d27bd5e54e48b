import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

export const condition = defineNode({
  type: 'condition',
  title: 'Condition',
  summary: 'Takes one of two branches.',
  synonyms: 'if else branch',
  category: 'logic',
  icon: 'split',
  config: z.object({ when: field.expression('When', { placeholder: '$json.amount > 100' }) }),
  output: 'input',
  ports: () => ['true', 'false'],
  essentials: ({ when }) => String(when ?? ''),
});
