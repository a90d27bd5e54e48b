import type { Cell } from '../types';

const cellText = (cell: Cell | undefined) =>
  String(cell ?? '')
    .trim()
    .replaceAll('|', '\\|')
    .replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? '<br>' : ' '));

/** Markdown has no table without a header, so the first row is one. */
export function markdownTable(rows: (Cell | undefined)[][]): string {
  const width = rows.reduce((widest, { length }) => Math.max(widest, length), 0);
  const line = (row: (Cell | undefined)[]) =>
    `| ${Array.from({ length: width }, (_, at) => cellText(row[at])).join(' | ')} |`;
  const [header = [], ...body] = rows;
  return [line(header), line(Array(width).fill('---')), ...body.map(line)].join('\n');
}
