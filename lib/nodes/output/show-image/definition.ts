import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { upstreamFile } from '../../ai/fields';

export const showImage = defineNode({
  type: 'show-image',
  title: 'Show Image',
  summary: "Shows a picture in the run's console.",
  category: 'output',
  icon: 'image',
  effect: 'read',
  config: z.object({
    file: upstreamFile('Image', 'A file or its id.'),
    caption: field.text('Caption').optional(),
  }),
  output: z.object({ file: fileReference, caption: z.string() }),
  main: 'file',
  essentials: ({ caption }) => String(caption ?? ''),
});
