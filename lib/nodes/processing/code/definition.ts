import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import { checkSyntax } from './syntax';

export const code = defineNode({
  type: 'code',
  title: 'Code',
  summary: 'Runs your JavaScript in a sandbox, with no network or files.',
  synonyms: 'javascript js function script',
  category: 'processing',
  icon: 'code',
  effect: 'composed',
  readsInput: true,
  echoes: true,
  config: z.object({
    code: field.custom('Code', 'code', z.string(), {
      literal: true,
      placeholder: 'return { total: $json.price * $json.quantity };',
      help: 'The body of a function. The input is $json, or args. What it returns is the output.',
    }),
    timeoutSeconds: field
      .number('Time limit', { min: 0.1, max: LIMITS.codeSeconds, unit: 'seconds', advanced: true })
      .default(5),
  }),
  essentials: (config) =>
    String(config.code ?? '')
      .trim()
      .split('\n', 1)
      .join(),
  check: (config) => (typeof config.code === 'string' ? checkSyntax(config.code) : []),
});
