import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { namedRows } from '@/lib/rows';
import { noText, tooLarge, unsupported } from '../errors';
import { decoderOf } from '../formats/decode';
import { detectFormat } from '../formats/detect';
import { markdownTable } from '../formats/table';
import type { Cell, Contents, Grid, Source } from '../types';
import { type CsvOptions, readCsv } from './csv';
import { columnNames, findHeader, isFilled, usedColumns } from './header';
import { openXlsx, type Sheet } from './xlsx';

interface SheetRequest extends Source, CsvOptions {
  /** A name, or a number from 1. */
  sheet?: string;
  /** 0 says that there is none. */
  headerRow?: number;
}

const open = (source: Source & CsvOptions, format: 'xlsx' | 'csv'): Sheet[] =>
  format === 'xlsx' ? openXlsx(source) : [{ name: '', hidden: false, grid: () => readCsv(source, source) }];

/** Without the rows above the header, or the columns that hold nothing. */
function tableOf(name: string, grid: Grid, headerRow = grid[findHeader(grid)]?.number ?? 0) {
  const columns = usedColumns(grid, headerRow);
  if (columns.length * grid.length > LIMITS.sheetCells)
    throw tooLarge(name, `a sheet has more than ${LIMITS.sheetCells} cells`);
  return {
    above: grid.filter(({ number }) => number < headerRow).map(({ cells }) => cells.filter(isFilled).join(' ')),
    names: columnNames(grid.find(({ number }) => number === headerRow)?.cells ?? [], columns),
    rows: grid.filter(({ number }) => number > headerRow).map(({ cells }) => columns.map((column) => cells[column])),
  };
}

const isWide = ({ cells }: Grid[number]) => cells.filter(isFilled).length > 1;
/** A few lines of words, one under another. */
const mayBeCover = (grid: Grid) =>
  grid.length <= 5 && grid.every((row) => !isWide(row) && /\S \S/.test(row.cells.join('')));

/** By default the first that is shown and holds something. */
function choose(sheets: Sheet[], { name: file, sheet: wanted }: SheetRequest): { sheet: string; grid: Grid } {
  const names = sheets.map(({ name }) => `"${name}"`).join(', ');
  if (wanted === undefined) {
    const shown = sheets.filter(({ hidden }) => !hidden);
    for (const [index, sheet] of shown.entries()) {
      const grid = sheet.grid();
      if (grid.length === 0) continue;
      if (!mayBeCover(grid) || !shown.slice(index + 1).some((later) => later.grid().some(isWide)))
        return { sheet: sheet.name, grid };
      const message = `The first sheet of "${file}" looks like a cover page. Fill in "Sheet" with one of ${names}.`;
      throw new MillraceError('UNKNOWN_SHEET', message);
    }
    throw noText(file);
  }
  const key = (name: string) => name.trim().toLowerCase();
  const found = sheets.find(({ name }) => key(name) === key(wanted)) ?? sheets[Number(wanted) - 1];
  if (found) return { sheet: found.name, grid: found.grid() };
  throw new MillraceError('UNKNOWN_SHEET', `"${file}" has no sheet "${wanted}". It has ${names}.`);
}

export async function readSheet(request: SheetRequest) {
  const format = await detectFormat(request);
  if (format !== 'xlsx' && format !== 'csv' && format !== 'text') {
    throw unsupported(request.name, 'it is not an xlsx or CSV file. Use Read document for other kinds.');
  }
  if (request.encoding && !decoderOf(request.encoding)) {
    throw new MillraceError(
      'INVALID_PARAMETER',
      `CSV encoding: "${request.encoding}" is not a known one, such as windows-1250.`,
    );
  }
  const isXlsx = format === 'xlsx';
  const sheets = open(request, isXlsx ? 'xlsx' : 'csv');
  const { sheet, grid } = choose(sheets, isXlsx ? request : { ...request, sheet: undefined });
  const { names, rows, above } = tableOf(request.name, grid, request.headerRow);
  const empty: Cell = isXlsx ? null : '';
  return {
    rows: namedRows(names, rows, (cells, column) => cells[column] ?? empty),
    columns: names,
    sheet,
    sheets: isXlsx ? sheets.map(({ name }) => name) : [],
    above,
  };
}

/** Each sheet that is shown, as a table under its name. */
export function readWorkbook(source: Source, format: 'xlsx' | 'csv'): Contents {
  const shown = open(source, format).filter(({ hidden }) => !hidden);
  const parts = shown.flatMap(({ name, grid }) => {
    const { above, names, rows } = tableOf(source.name, grid());
    if (names.length === 0) return [];
    const text = [name && `## ${name}`, ...above, markdownTable([names, ...rows])].filter(Boolean).join('\n\n');
    return { text, sheet: name || undefined };
  });
  return { parts };
}
