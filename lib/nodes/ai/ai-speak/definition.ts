import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { budgetFields } from '../budget';
import { upstreamText } from '../fields';

export const aiSpeak = defineNode({
  type: 'ai-speak',
  title: 'AI Speak',
  summary: 'Reads a text aloud into an MP3 file.',
  synonyms: 'tts voice',
  category: 'ai',
  icon: 'speech',
  effect: 'composed',
  slots: { model: 'required' },
  needsSpecialModel: true,
  config: z.object({
    text: upstreamText,
    voice: field.text('Voice', { help: 'Any that the endpoint offers.' }).default('alloy'),
    instructions: field
      .longText('Manner', { advanced: true, help: 'How to speak, for models that take it.' })
      .optional(),
    speed: field.number('Speed', { min: 0.25, max: 4, advanced: true }).optional(),
    ...budgetFields,
  }),
  output: z.object({ file: fileReference }),
  main: 'file',
  essentials: ({ voice }) => String(voice),
});
