import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { DEFAULT_PORT } from '@/lib/graph/workflow';

const literal = true;

/** It has no runner, since its check keeps every workflow that holds one from running. */
export const placeholder = defineNode({
  type: 'placeholder',
  title: 'Placeholder',
  summary: 'Keeps an imported node that could not be translated. Replace or delete it.',
  category: 'logic',
  icon: 'puzzle',
  unlisted: true,
  config: z.object({
    kind: field.text('Was', { literal }),
    reason: field.longText('Why it is not translated', { literal }),
    original: field.value('Original', { literal }),
    ports: field.list('Outlets', { literal, advanced: true }).default([DEFAULT_PORT]),
  }),
  ports: ({ ports }) => (Array.isArray(ports) ? ports.map(String) : [DEFAULT_PORT]),
  check: ({ reason }) => [
    { code: 'NOT_TRANSLATED', message: `${reason ?? ''} Replace this placeholder, or delete it.`.trim() },
  ],
  essentials: ({ kind }) => String(kind ?? ''),
});
