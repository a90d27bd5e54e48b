import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import { directOutput } from '../../direct-output';
import { addressOf, pageOutput, urlField } from '../fields';

export const browse = defineNode({
  type: 'browse',
  title: 'Browse',
  summary: 'Opens a page in a real browser, read-only, and gives its text, links and a screenshot.',
  category: 'documents',
  icon: 'app-window',
  effect: 'read',
  program: 'chromium',
  config: z.object({
    url: urlField(),
    waitFor: field
      .text('Wait for', { placeholder: '.results', help: 'A CSS selector, for a page that fills in late.' })
      .optional(),
    screenshot: field
      .choice('Screenshot', ['window', 'page', 'off'], { help: 'Of the first window, or of the whole page.' })
      .default('window'),
    timeoutSeconds: field
      .number('Time limit', { min: 1, max: LIMITS.browseSeconds, unit: 'seconds', advanced: true })
      .default(30),
    directOutput,
  }),
  output: z.object({ ...pageOutput, screenshot: fileReference.nullable() }),
  main: 'text',
  essentials: addressOf,
});
