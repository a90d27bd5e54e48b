import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { upstreamFile } from '../../ai/fields';
import { addressOf, documentOutput, downloadFields, urlField, when } from '../fields';

const fromUrl = when('source', 'url');

export const documentLoader = defineNode({
  type: 'document-loader',
  title: 'Document Loader',
  summary: 'Loads a document from a URL, a file or a text, ready to be split and stored.',
  category: 'documents',
  icon: 'file-input',
  effect: 'read',
  config: z.object({
    source: field.choice('Load from', ['url', 'file', 'text'], { literal: true }).default('url'),
    url: urlField(fromUrl),
    file: upstreamFile('File', 'A file or its id.', when('source', 'file')),
    text: field
      .longText('Text', { appliesWhen: when('source', 'text') })
      .default('{{ $json.text ?? $json.message ?? $json }}'),
    name: field
      .text('Source name', { help: "What a store and its citations call it. By default the URL, or the file's name." })
      .optional(),
    ...downloadFields(fromUrl),
  }),
  output: documentOutput,
  main: 'text',
  essentials: (config) => (fromUrl(config) ? addressOf(config) : `from a ${config.source}`),
});
