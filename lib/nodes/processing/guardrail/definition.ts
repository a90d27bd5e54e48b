import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

const finding = z.object({
  kind: z.enum(['email', 'iban', 'card', 'ssn', 'ip', 'phone', 'injection', 'length']),
  start: z.number(),
  end: z.number(),
});

/** A place in the text as it came in. It never holds the text itself. */
export type Found = z.infer<typeof finding>;

export const guardrail = defineNode({
  type: 'guardrail',
  title: 'Guardrail',
  summary: 'Hides personal data, and blocks prompt injection or overlong text.',
  synonyms: 'pii redact moderation',
  category: 'processing',
  icon: 'shield',
  config: z.object({
    text: field.longText('Text').default('{{ $json.text ?? $json.reply ?? $json.message }}'),
    pii: field
      .choice('Personal data', ['off', 'redact', 'block'], {
        literal: true,
        help: 'E-mail addresses, phone and card numbers, US Social Security numbers, IP addresses and IBANs.',
      })
      .default('redact'),
    injection: field
      .choice('Prompt injection', ['off', 'block'], {
        help: 'Catches common wordings. A determined person can get past it.',
      })
      .default('off'),
    maxLength: field
      .integer('Longest text', { min: 1, unit: 'characters', help: 'Longer text is blocked.' })
      .optional(),
  }),
  output: z.object({ text: z.string(), findings: z.array(finding) }),
  main: 'text',
  ports: () => ['pass', 'blocked'],
  shields: ({ pii }) => pii !== 'off',
  essentials: ({ pii, injection }) => `Personal data: ${pii} · Injection: ${injection}`,
});
