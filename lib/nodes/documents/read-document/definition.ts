import { z } from 'zod';
import { defineNode } from '@/lib/graph/node';
import { upstreamFile } from '../../ai/fields';
import { documentOutput } from '../fields';

export const readDocument = defineNode({
  type: 'read-document',
  title: 'Read document',
  summary: 'Gives the text of a PDF, Word, Excel, HTML or text file, or of a scan.',
  synonyms: 'pdf word ocr',
  category: 'documents',
  icon: 'file-text',
  effect: 'read',
  config: z.object({ file: upstreamFile('File', 'A file or its id.') }),
  output: documentOutput,
  main: 'text',
});
