import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { upstreamFile } from '../../ai/fields';

export const playAudio = defineNode({
  type: 'play-audio',
  title: 'Play Audio',
  summary: "Plays a recording in the run's console.",
  category: 'output',
  icon: 'volume-2',
  effect: 'read',
  config: z.object({
    file: upstreamFile('Audio', 'A file or its id.'),
    caption: field.text('Caption').optional(),
  }),
  output: z.object({ file: fileReference, caption: z.string() }),
  main: 'file',
  essentials: ({ caption }) => String(caption ?? ''),
});
