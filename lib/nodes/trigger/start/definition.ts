import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { inputColumns } from '@/lib/graph/inputs';
import { defineNode } from '@/lib/graph/node';
import { fieldOf } from '@/lib/json';

export const start = defineNode({
  type: 'start',
  title: 'Start',
  summary: "Receives the run's input and checks it.",
  synonyms: 'trigger input begin',
  category: 'trigger',
  icon: 'play',
  role: 'trigger',
  config: z.object({
    variables: field
      .rows('Variables', inputColumns, { help: 'What callers send as input. Later steps read each by its name.' })
      .default([]),
  }),
  main: 'message',
  essentials: ({ variables }) =>
    Array.isArray(variables) ? variables.map((row) => fieldOf(row, 'name')).join(', ') : '',
});
