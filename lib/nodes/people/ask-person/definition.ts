import { z } from 'zod';
import { AUDIENCES } from '@/lib/engine/question';
import { field } from '@/lib/graph/fields';
import { inputColumns } from '@/lib/graph/inputs';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import { reachingFields } from '../reaching';

export const askPerson = defineNode({
  type: 'ask-person',
  title: 'Ask a person',
  summary: 'Waits for someone to approve or reject, and to fill in fields.',
  synonyms: 'approve approval human review',
  category: 'people',
  icon: 'user-check',
  effect: 'composed',
  config: z.object({
    prompt: field.longText('Question', { placeholder: 'Send this reply? {{ $json.reply }}' }),
    fields: field.rows('Fields', inputColumns, { help: 'What the person fills in when approving.' }).default([]),
    timeoutSeconds: field
      .number('Time limit', {
        min: 0,
        max: LIMITS.pauseSeconds,
        unit: 'seconds',
        help: 'Without one it waits for good.',
      })
      .optional(),
    audience: field.choice('Who answers', AUDIENCES, { advanced: true }).default('staff'),
    ...reachingFields(({ audience }) => audience !== 'visitor'),
  }),
  output: z.object({ values: z.record(z.string(), z.unknown()) }),
  main: 'values',
  ports: () => ['approved', 'rejected', 'timeout'],
  essentials: ({ prompt }) => String(prompt ?? ''),
});
