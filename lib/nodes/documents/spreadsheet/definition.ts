import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { isObject, type JsonObject } from '@/lib/json';
import { upstreamFile } from '../../ai/fields';
import { when } from '../fields';

const [reads, writes] = [when('operation', 'read'), when('operation', 'write')];
const rows = z.custom<JsonObject[]>(
  (value) => Array.isArray(value) && value.every(isObject),
  'This must be a list of objects',
);

export const spreadsheet = defineNode({
  type: 'spreadsheet',
  title: 'Spreadsheet',
  summary: 'Reads the rows of an xlsx or CSV file, or writes rows to one.',
  synonyms: 'excel xlsx csv',
  category: 'documents',
  icon: 'sheet',
  effect: 'read',
  config: z.object({
    operation: field.choice('Operation', ['read', 'write'], { literal: true }).default('read'),
    file: upstreamFile('File', 'An xlsx or CSV file, or its id.', reads),
    rows: field
      .custom('Rows', 'value', rows, { appliesWhen: writes })
      .default('{{ $json.rows ?? $json.items ?? $json }}' as never),
    fileName: field
      .text('File name', { appliesWhen: writes, help: 'End it with .csv for CSV. Any other is xlsx.' })
      .default('rows.xlsx'),
    sheet: field.text('Sheet', { help: 'Its name. Left empty, the first.' }).optional(),
    columns: field
      .list('Columns', { appliesWhen: writes, advanced: true, help: 'Which fields, in what order. Left empty, all.' })
      .optional(),
    headerRow: field
      .integer('Header row', {
        min: 0,
        appliesWhen: reads,
        advanced: true,
        help: 'Left empty, it is found. 0 means that there is none.',
      })
      .optional(),
    separator: field
      .choice('CSV separator', ['detect', 'comma', 'semicolon', 'tab', 'pipe'], { appliesWhen: reads, advanced: true })
      .default('detect'),
    encoding: field
      .text('CSV encoding', {
        appliesWhen: reads,
        advanced: true,
        placeholder: 'windows-1250',
        help: 'Left empty, it is detected.',
      })
      .optional(),
  }),
  output: z.object({
    rows: z.array(z.record(z.string(), z.unknown())).optional(),
    columns: z.array(z.string()).optional(),
    sheet: z.string().optional(),
    sheets: z.array(z.string()).optional(),
    file: fileReference.optional(),
  }),
  main: 'rows',
  essentials: (config) => (writes(config) ? `write ${config.fileName}` : `read ${config.sheet ?? ''}`.trim()),
});
