import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';

const TITLES = {
  get: 'Get',
  set: 'Set',
  add: 'Set unless it exists',
  increment: 'Add to a number',
  delete: 'Delete',
};

const isOneOf =
  (...operations: string[]) =>
  ({ operation }: JsonObject) =>
    operations.includes(String(operation));

export const keyValue = defineNode({
  type: 'key-value',
  title: 'Key-Value Store',
  summary: 'Keeps values between runs, for all workflows of the workspace.',
  synonyms: 'state memory redis counter cache',
  category: 'connect',
  icon: 'archive',
  effect: 'idempotent',
  echoes: 'value',
  config: z.object({
    operation: field
      .choice('Operation', ['get', 'set', 'add', 'increment', 'delete'], { literal: true, titles: TITLES })
      .default('get'),
    key: field.text('Key', { placeholder: 'invoice/{{ $json.number }}' }),
    value: field.value('Value', { appliesWhen: isOneOf('set', 'add') }).default(true),
    by: field.number('Amount', { appliesWhen: isOneOf('increment') }).default(1),
    fallback: field.value('If there is none', { appliesWhen: isOneOf('get') }).optional(),
    keepSeconds: field
      .number('Keep for', {
        min: 1,
        max: 1e9,
        unit: 'seconds',
        advanced: true,
        appliesWhen: isOneOf('set', 'add', 'increment'),
        help: 'Without this it is kept for good. A counter keeps the time of its first amount.',
      })
      .optional(),
  }),
  effectOf: ({ operation }) => (operation === 'get' ? 'read' : 'idempotent'),
  output: z.object({ value: z.unknown(), existed: z.boolean() }),
  main: 'value',
  standIn: ({ operation, value, by }) => ({ value: (operation === 'increment' ? by : value) ?? null }),
  essentials: ({ operation, key }) => `${Reflect.get(TITLES, String(operation)) ?? ''} ${key ?? ''}`.trim(),
});
