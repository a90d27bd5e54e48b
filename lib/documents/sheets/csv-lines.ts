import Papa from 'papaparse';
import { guard } from './formula-guard';

/** Without this at its start, Excel reads a file in the machine's own code page. */
export const UTF8_MARK = '\ufeff';

export function csvLines(table: unknown[][]): string {
  const guarded = table.map((cells) => cells.map((cell) => (typeof cell === 'string' ? guard(cell) : cell)));
  // Any separator that a reader might guess is quoted.
  const quotes = (cell: unknown) => typeof cell === 'string' && /[;\t|]|^sep=/i.test(cell);
  return `${Papa.unparse(guarded, { quotes })}\r\n`;
}
