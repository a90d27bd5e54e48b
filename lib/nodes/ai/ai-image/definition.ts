import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { budgetFields } from '../budget';

export const aiImage = defineNode({
  type: 'ai-image',
  title: 'AI Image',
  summary: 'Draws a picture from a description.',
  category: 'ai',
  icon: 'image-plus',
  effect: 'composed',
  slots: { model: 'required' },
  needsSpecialModel: true,
  config: z.object({
    prompt: field.longText('Prompt'),
    size: field.text('Size', { help: 'Width x height in pixels, or auto.' }).default('1024x1024'),
    quality: field.text('Quality', { advanced: true, placeholder: 'low, medium or high' }).optional(),
    ...budgetFields,
  }),
  output: z.object({ file: fileReference }),
  main: 'file',
  essentials: ({ prompt }) => String(prompt ?? ''),
});
