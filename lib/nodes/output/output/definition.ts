import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

export const output = defineNode({
  type: 'output',
  title: 'Output',
  summary: 'Ends the run at once with a value.',
  synonyms: 'end return result',
  category: 'output',
  icon: 'flag',
  role: 'output',
  config: z.object({ value: field.value('Value').default('{{ $json }}') }),
  ports: () => [],
  essentials: ({ value }) => (typeof value === 'string' ? value : ''),
});
