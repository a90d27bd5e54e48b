import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { asText } from '@/lib/json';

export const switchNode = defineNode({
  type: 'switch',
  title: 'Switch',
  summary: 'Takes the branch whose case matches a value.',
  category: 'logic',
  icon: 'git-fork',
  config: z.object({
    value: field.value('Value').default('{{ state.route }}'),
    cases: field.list('Cases', { literal: true, help: 'Each is a port. A value that matches none leaves by default.' }),
  }),
  output: 'input',
  ports: ({ cases }) => [...(Array.isArray(cases) ? cases.map(String).filter(Boolean) : []), 'default'],
  essentials: ({ value }) => asText(value),
});
