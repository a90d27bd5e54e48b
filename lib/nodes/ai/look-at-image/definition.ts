import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { budgetFields } from '../budget';
import { upstreamFile, usageOutput } from '../fields';

export const lookAtImage = defineNode({
  type: 'look-at-image',
  title: 'Look at image',
  summary: 'Asks a model about a picture.',
  synonyms: 'vision',
  category: 'ai',
  icon: 'scan-eye',
  effect: 'composed',
  slots: { model: 'required' },
  config: z.object({
    image: upstreamFile('Image', 'A URL, a data URL, a file or its id.'),
    prompt: field.longText('Question').default('Describe this image.'),
    ...budgetFields,
  }),
  output: z.object({ reply: z.string(), finishReason: z.string(), usage: usageOutput }),
  main: 'reply',
  essentials: ({ prompt }) => String(prompt),
});
