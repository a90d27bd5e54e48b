import type { Cell, Grid } from '../types';

/** How far down a header is looked for. */
export const PREVIEW_ROWS = 50;

export const isFilled = (cell: Cell | undefined) => cell !== undefined && cell !== null && String(cell).trim() !== '';
const filledIn = (cells: Cell[]) => cells.filter(isFilled).length;
const isName = (cell: Cell) => typeof cell === 'string' && !/^[^\p{L}]*\d[^\p{L}]*$/u.test(cell);

export const looksLikeHeader = (cells: Cell[]) => cells.filter(isFilled).every(isName);

/** The value that comes up most often, and the greatest of those. */
export function commonest(values: number[]): number {
  const count = (value: number) => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a) || b - a)[0] ?? 0;
}

/** The index of the header: the first row that is not a title, or a note such as "Exported on: …". */
export function findHeader(grid: Grid): number {
  const rows = grid.slice(0, PREVIEW_ROWS);
  const width = Math.max(...rows.map(({ cells }) => filledIn(cells)));
  const margin = Math.min(...rows.map(({ cells }) => cells.findIndex(isFilled)));
  const index = rows.findIndex(
    ({ cells }) => filledIn(cells) > Math.max(1, width / 2) && filledIn(cells) >= Math.min(3, width),
  );
  const [candidate, above] = [rows[index], rows[index - 1]];
  if (!candidate || !above) return 0;
  const standsApart = candidate.number > above.number + 1;
  // Otherwise it is data, under a header that leaves columns unnamed.
  const isHeader = looksLikeHeader(candidate.cells) || (width > 2 && (standsApart || filledIn(above.cells) === 1));
  const namesLaterColumn = width === 2 && !standsApart && !isFilled(above.cells[margin]);
  if (isHeader && !namesLaterColumn) return index;
  return Math.max(
    0,
    rows.slice(0, index).findLastIndex(({ cells }) => filledIn(cells) > 1),
  );
}

/** The columns that hold something from this row down, in order. */
export function usedColumns(grid: Grid, firstRow: number): number[] {
  const used = new Set<number>();
  for (const { number, cells } of grid) {
    if (number >= firstRow)
      cells.forEach((cell, column) => void (!used.has(column) && isFilled(cell) && used.add(column)));
  }
  return [...used].sort((a, b) => a - b);
}

function letters(column: number): string {
  return (column < 26 ? '' : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

/** A column without a name gets its letter, and a repeated name a number, so that no value is lost. */
export function columnNames(header: Cell[], columns: number[]): string[] {
  const written = columns.map((column) => String(header[column] ?? '').trim() || letters(column));
  const taken = new Set(written);
  const counts = new Map<string, number>();
  return written.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name}_${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name}_${count}`;
  });
}
