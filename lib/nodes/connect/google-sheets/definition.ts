import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';

const TITLES = { read: 'Read rows', append: 'Append rows', update: 'Update rows by key' };
const isUpdate = ({ operation }: JsonObject) => operation === 'update';

export const googleSheets = defineNode({
  type: 'google-sheets',
  title: 'Google Sheets',
  summary: 'Reads rows, appends them, or updates them by key.',
  synonyms: 'spreadsheet',
  category: 'connect',
  icon: 'table-properties',
  effect: 'write',
  config: z.object({
    credential: field.credential('Google account', ['oauth2', 'bearer']),
    operation: field
      .choice('Operation', ['read', 'append', 'update'], { literal: true, titles: TITLES })
      .default('read'),
    spreadsheet: field.text('Spreadsheet', { help: 'Its link, or its id.' }),
    sheet: field.text('Sheet', { help: 'Without a name, the one in the link, or else the first.' }).optional(),
    rows: field.values('Row', {
      appliesWhen: ({ operation }) => operation !== 'read',
      help: 'Values by the names of their columns, or a template that gives a list of such rows.',
    }),
    key: field.text('Key column', { appliesWhen: isUpdate, help: 'The row that has the same value here is changed.' }),
    ifMissing: field
      .choice('If no row has the key', ['fail', 'append', 'skip'], { appliesWhen: isUpdate })
      .default('fail'),
    headerRow: field
      .integer('Header row', { min: 1, advanced: true, help: 'Found by itself unless it is given.' })
      .optional(),
    baseUrl: field.text('API address', { advanced: true }).default('https://sheets.googleapis.com'),
  }),
  effectOf: ({ operation }) => (operation === 'read' ? 'read' : 'write'),
  output: z.object({
    rows: z.array(z.record(z.string(), z.unknown())).optional(),
    columns: z.array(z.string()),
    sheet: z.string(),
    updated: z.number().optional(),
    appended: z.number().optional(),
  }),
  main: 'rows',
  essentials: ({ operation, sheet }) => [Reflect.get(TITLES, String(operation)), sheet].filter(Boolean).join(' · '),
});
