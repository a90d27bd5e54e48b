import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { schemaField } from '@/lib/schema/field';
import { budgetFields } from '../../ai/budget';

export const outputParser = defineNode({
  type: 'output-parser',
  title: 'Output Parser',
  summary: "Reads the JSON in a model's reply. With a model wired in, asks it once to fix what is wrong.",
  category: 'processing',
  icon: 'scan-text',
  effect: 'composed',
  echoes: true,
  slots: { model: 'optional' },
  config: z.object({
    text: field.longText('Text').default('{{ $json.reply ?? $json.text ?? $json }}'),
    schema: schemaField('JSON Schema').optional(),
    ...budgetFields,
  }),
  output: z.object({ value: z.unknown(), repaired: z.enum(['no', 'syntax', 'model']) }),
  main: 'value',
});
