import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { budgetFields } from '../budget';
import { upstreamFile } from '../fields';

export const aiTranscribe = defineNode({
  type: 'ai-transcribe',
  title: 'AI Transcribe',
  summary: 'Turns a recording into text.',
  synonyms: 'stt whisper',
  category: 'ai',
  icon: 'mic',
  effect: 'composed',
  slots: { model: 'required' },
  needsSpecialModel: true,
  config: z.object({
    audio: upstreamFile('Audio', 'A file or its id.'),
    language: field
      .text('Language', { placeholder: 'en', help: 'An ISO 639-1 code. Left empty, the model detects it.' })
      .optional(),
    prompt: field.longText('Hints', { advanced: true, help: 'Names and terms, spelt as they should be.' }).optional(),
    ...budgetFields,
  }),
  output: z.object({ text: z.string() }),
  main: 'text',
  essentials: ({ language }) => String(language ?? ''),
});
