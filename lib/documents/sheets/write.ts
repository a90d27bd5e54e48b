import { MillraceError } from '@/lib/errors';
import { asText, fieldOf, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { Cell } from '../types';
import { csvLines, UTF8_MARK } from './csv-lines';

interface WriteRequest {
  format: 'xlsx' | 'csv';
  rows: JsonObject[];
  /** By default every field, in the order in which they first come up. */
  columns?: string[];
  sheet?: string;
}

/** Past these, Excel calls a file damaged. */
const EXCEL = {
  rows: 1_048_576,
  columns: 16_384,
  characters: 32_767,
  sheetName: /^(?!')[^[\]:*?/\\\p{Cc}]{1,31}(?<!')$/u,
};

const invalid = (message: string) => new MillraceError('INVALID_PARAMETER', message);
const cellOf = (value: unknown = null): Cell => (typeof value === 'object' && value ? asText(value) : (value as Cell));

const csvOf = (table: Cell[][]) => Buffer.from(UTF8_MARK + csvLines(table));

/** XML cannot hold control characters, and the library drops them, so they are spelled as ECMA-376 spells them. */
const escaped = (text: string) =>
  text.replace(
    /(?![\t\n])\p{Cc}|[\ufffd-\uffff]|_(?=x[\da-fA-F]{4}_)/gu,
    (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

async function xlsxOf(table: Cell[][], sheet = 'Sheet1'): Promise<Uint8Array> {
  const [names = []] = table;
  if (!EXCEL.sheetName.test(sheet))
    throw invalid('Sheet: A name has at most 31 characters, and none of [ ] : * ? / \\.');
  if (table.length > EXCEL.rows || names.length > EXCEL.columns) {
    throw invalid(`Rows: An xlsx sheet holds ${EXCEL.rows} rows and ${EXCEL.columns} columns. Write CSV instead.`);
  }
  const data = table.map((cells, row) =>
    cells.map((cell, column) => {
      if (typeof cell !== 'string') return cell;
      if (cell.length > EXCEL.characters) {
        throw invalid(
          `Rows: "${names[column]}" in row ${row} has more than ${EXCEL.characters} characters. Write CSV instead.`,
        );
      }
      return row === 0 ? { value: escaped(cell), fontWeight: 'bold' as const } : escaped(cell);
    }),
  );
  const lengths = (column: number) => table.slice(0, 100).map((cells) => String(cells[column] ?? '').length);
  const columns = names.map((_, column) => ({ width: Math.min(Math.max(8, ...lengths(column)) + 2, 60) }));
  const { default: writeXlsx } = await import('write-excel-file/node');
  return writeXlsx(data, { sheet, columns, stickyRowsCount: 1 }).toBuffer();
}

export async function writeSheet({ format, rows, columns, sheet }: WriteRequest): Promise<Uint8Array> {
  const names = columns?.length ? columns : [...new Set(rows.flatMap(Object.keys))];
  if (names.length * rows.length > LIMITS.sheetCells)
    throw invalid(`Rows: They make more than ${LIMITS.sheetCells} cells.`);
  const table = [names, ...rows.map((row) => names.map((name) => cellOf(fieldOf(row, name))))];
  return format === 'csv' ? csvOf(table) : xlsxOf(table, sheet);
}
