import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { schemaField } from '@/lib/schema/field';

export const validateJsonNode = defineNode({
  type: 'validate-json',
  title: 'Validate JSON',
  summary: 'Checks a value against a JSON Schema.',
  category: 'processing',
  icon: 'badge-check',
  config: z.object({ value: field.value('Value').default('{{ $json }}'), schema: schemaField('JSON Schema') }),
  output: z.object({ value: z.unknown(), errors: z.array(z.object({ path: z.string(), message: z.string() })) }),
  main: 'value',
  ports: () => ['valid', 'invalid'],
});
