import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { inputColumns } from '@/lib/graph/inputs';
import { defineNode } from '@/lib/graph/node';
import { fieldOf, type JsonObject } from '@/lib/json';
import { schemaField } from '@/lib/schema/field';
import { budgetFields } from '../budget';
import { upstreamText } from '../fields';

const namesOf = ({ fields }: JsonObject) =>
  Array.isArray(fields) ? fields.map((row) => String(fieldOf(row, 'name') ?? '')) : [];

export const aiExtract = defineNode({
  type: 'ai-extract',
  title: 'AI Extract',
  summary: 'Has a model pull named values out of a text, and validates them.',
  category: 'ai',
  icon: 'scan-text',
  effect: 'composed',
  echoes: true,
  slots: { model: 'required' },
  config: z.object({
    text: upstreamText,
    fields: field
      .rows('Fields', inputColumns, { literal: true, appliesWhen: ({ schema }) => schema === undefined })
      .default([]),
    schema: schemaField('JSON Schema', { help: 'Used instead of the fields.' }).optional(),
    instructions: field.longText('Instructions', { advanced: true }).optional(),
    onceFor: field
      .text('Once for each key', {
        advanced: true,
        placeholder: 'company/{{ $json.website }}',
        help: 'The data is kept under this key in the Key-Value Store, and no run pays for it again.',
      })
      .optional(),
    keepSeconds: field
      .number('Keep for', {
        min: 1,
        max: 1e9,
        unit: 'seconds',
        advanced: true,
        appliesWhen: ({ onceFor }) => Boolean(onceFor),
        help: 'Without this it is kept for good.',
      })
      .optional(),
    ...budgetFields,
  }),
  output: z.object({ data: z.unknown() }),
  main: 'data',
  essentials: (config) => (config.schema === undefined ? namesOf(config).join(', ') : 'JSON Schema'),
  check: (config) => {
    if (config.schema !== undefined) return [];
    const names = namesOf(config);
    if (names.length === 0) {
      return [{ code: 'MISSING_PARAMETER', field: 'fields', message: 'Add a field, or give a JSON Schema.' }];
    }
    const named = !names.includes('') && new Set(names).size === names.length;
    return named ? [] : [{ code: 'INVALID_PARAMETER', field: 'fields', message: 'Give each field a name of its own.' }];
  },
});
