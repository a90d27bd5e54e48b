import { markdownTable } from '../table';
import type { Line, Run } from './lines';

const HEADING_SCALE = 1.15;
const HEADING_CHARACTERS = 120;
const DEEPEST_HEADING = 4;
// In font sizes, from baseline to baseline.
const PARAGRAPH_GAP = 1.7;
const ROW_GAP = 3.5;

const textOf = ({ cells }: Line) => cells.map(({ text }) => text).join(' ');
const follows = (above: Line, line: Line, gap: number) => above.y > line.y && above.y - line.y <= gap * line.size;

/** The level of each font size that is larger than the body's. */
function headingLevels(lines: Line[]): Map<number, number> {
  const letters = new Map<number, number>();
  for (const line of lines) letters.set(line.size, (letters.get(line.size) ?? 0) + textOf(line).length);
  // The largest size that is common, since a document may be mostly tables or notes in small type.
  const most = Math.max(...letters.values());
  const body = Math.max(...[...letters].filter(([, count]) => count >= most * 0.6).map(([size]) => size));
  const larger = [...letters.keys()].filter((size) => size >= body * HEADING_SCALE).sort((a, b) => b - a);
  return new Map(larger.map((size, rank) => [size, Math.min(rank + 1, DEEPEST_HEADING)]));
}

/** Cells that overlap from side to side are in one column. */
function columnsOf(rows: Line[]): number[] {
  const lefts: number[] = [];
  let reach = Number.NEGATIVE_INFINITY;
  for (const { left, right } of rows.flatMap(({ cells }) => cells).sort((a, b) => a.left - b.left)) {
    if (left > reach) lefts.push(left);
    reach = Math.max(reach, right);
  }
  return lefts;
}

function tableOf(rows: Line[]): string | undefined {
  const columns = columnsOf(rows);
  if (rows.length < 2 || columns.length < 2) return undefined;
  const place = (cells: Run[]) => {
    const row = columns.map(() => '');
    for (const { left, text } of cells) row[columns.findLastIndex((start) => start <= left)] += ` ${text}`;
    return row;
  };
  return markdownTable(rows.map(({ cells }) => place(cells)));
}

function belongs(block: Line[], line: Line): boolean {
  const above = block.at(-1);
  if (!above || above.cells.length > 1 !== line.cells.length > 1) return false;
  if (line.cells.length > 1) return follows(above, line, ROW_GAP);
  return Math.abs(above.size - line.size) < 1 && follows(above, line, PARAGRAPH_GAP);
}

/** Lines that were wrapped are joined. A hyphen between them stays only if it follows a word of the document's. */
function paragraphOf(block: Line[], words: Set<string>): string {
  const mend = (_: string, head: string, tail: string) => {
    const isCompound = head.length > 3 && words.has(head.toLowerCase()) && !words.has((head + tail).toLowerCase());
    return isCompound ? `${head}-${tail}` : head + tail;
  };
  const text = block.map(textOf).join('\n');
  return text.replace(/(?<!\p{L})(\p{L}+)[-\u00ad]\n(\p{Ll}+)/gu, mend).replace(/\n(?=\p{Ll}(?![.)]))|(?<=,)\n/gu, ' ');
}

function pageText(lines: Line[], levels: Map<number, number>, words: Set<string>): string {
  const blocks: Line[][] = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    if (block && belongs(block, line)) block.push(line);
    else blocks.push([line]);
  }
  const written = blocks.map((block) => {
    const [level, title] = [levels.get(block[0]?.size ?? 0), block.map(textOf).join(' ')];
    const isHeading = level && title.length <= HEADING_CHARACTERS && /\p{L}/u.test(title);
    return tableOf(block) ?? (isHeading ? `${'#'.repeat(level)} ${title}` : paragraphOf(block, words));
  });
  return written.join('\n\n');
}

/** Each page as Markdown. What is a heading, or a word, is judged from the whole document. */
export function pageTexts(pages: Line[][]): string[] {
  const lines = pages.flat();
  const levels = headingLevels(lines);
  const words = new Set(
    lines.flatMap((line) =>
      textOf(line)
        .toLowerCase()
        .split(/\P{L}+/u)
        .slice(0, -2),
    ),
  );
  return pages.map((page) => pageText(page, levels, words));
}
