import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

export const message = defineNode({
  type: 'message',
  title: 'Message',
  summary: "Adds a block of text to the run's answer.",
  synonyms: 'answer reply',
  category: 'output',
  icon: 'message-square-text',
  role: 'message',
  config: z.object({ text: field.longText('Text') }),
  output: z.object({ text: z.string() }),
  main: 'text',
  essentials: ({ text }) => String(text ?? ''),
});
