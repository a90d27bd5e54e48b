import { parsers } from '@/lib/documents/parser/pool';
import type { ConfigOf } from '@/lib/graph/node';
import { implement, type Step } from '../../runner';
import { storedSource } from '../read';
import { spreadsheet } from './definition';

type Config = ConfigOf<typeof spreadsheet>;

const SEPARATORS = { detect: undefined, comma: ',', semicolon: ';', tab: '\t', pipe: '|' };
const MEDIA_TYPES = { csv: 'text/csv', xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet' };

async function read({ file, sheet, headerRow, separator, encoding }: Config, step: Step) {
  const request = {
    ...(await storedSource(file, step)),
    sheet: sheet || undefined,
    headerRow,
    encoding,
    separator: SEPARATORS[separator],
  };
  const { above, ...table } = await parsers.run('readSheet', request, step);
  if (above.length > 0) step.note({ skippedAboveHeader: above });
  return table;
}

async function write({ rows, columns, sheet, fileName }: Config, step: Step) {
  const format = /\.csv$/i.test(fileName) ? 'csv' : 'xlsx';
  const name = /\.(csv|xlsx)$/i.test(fileName) ? fileName : `${fileName}.xlsx`;
  const content = await parsers.run('writeSheet', { name, format, rows, columns, sheet: sheet || undefined }, step);
  return { file: await step.files.save(name, MEDIA_TYPES[format], content) };
}

export const runSpreadsheet = implement(spreadsheet, (config, step) =>
  (config.operation === 'read' ? read : write)(config, step),
);
