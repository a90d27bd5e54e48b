import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { FIXED } from '../delivered';

export const inject = defineNode({
  type: 'inject',
  title: 'Manual Inject',
  summary: 'Starts a test with an input that is kept in the workflow.',
  synonyms: 'trigger test sample',
  category: 'trigger',
  icon: 'mouse-pointer-click',
  role: 'trigger',
  config: z.object({
    value: field
      .value('Input', { ...FIXED, help: 'A run that is given no input gets this.' })
      .default({ message: 'Hello' }),
  }),
  main: 'message',
  essentials: ({ value }) => JSON.stringify(value),
  sample: ({ value }) => value,
});
