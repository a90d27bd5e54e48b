import type { PDFPageProxy } from 'unpdf/pdfjs';

/** Words that stand together, in points from the left as they are read. */
export interface Run {
  text: string;
  left: number;
  right: number;
}

export interface Line {
  /** Of the baseline, growing upwards. */
  y: number;
  /** Of most of its letters. */
  size: number;
  cells: Run[];
}

// In font sizes.
const WORD_GAP = 0.15;
const CELL_GAP = 1;
const SAME_LINE = 0.6;
const RAISED = 0.2;
const BULLET = /^([•◦▪■●·*–\uf0b7-]|\(?(\d{1,2}|[a-z])[.)])$/;

function append({ cells, size }: Line, run: Run): void {
  const last = cells.at(-1);
  const gap = last ? run.left - last.right : Number.POSITIVE_INFINITY;
  const apart = gap > CELL_GAP * size || (last && last.left - run.right > CELL_GAP * size);
  if (!last || (apart && !(cells.length === 1 && BULLET.test(last.text)))) return void cells.push(run);
  last.text += gap > WORD_GAP * size || run.right < last.left ? ` ${run.text}` : run.text;
  last.left = Math.min(last.left, run.left);
  last.right = Math.max(last.right, run.right);
}

/** In the order in which they are drawn, which follows the columns of a page. */
export async function linesOf(page: PDFPageProxy): Promise<Line[]> {
  const lines: Line[] = [];
  let longest = 0;
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item) || item.str.trim() === '') continue;
    const [a, b, c, d, e, f] = item.transform;
    // Measured along the text's own direction, so that turned pages read like upright ones.
    const angle = Math.atan2(b, a);
    const [left, y] = [e * Math.cos(angle) + f * Math.sin(angle), f * Math.cos(angle) - e * Math.sin(angle)];
    const size = Math.round(Math.hypot(c, d) * 2) / 2;
    let line = lines.at(-1);
    if (!line || Math.abs(line.y - y) > SAME_LINE * Math.max(size, line.size)) {
      line = { y, size, cells: [] };
      lines.push(line);
      longest = 0;
    }
    // Without a sign, 10 to the power of 6 would read as 106.
    const last = line.cells.at(-1);
    const isRaised = size < line.size && y - line.y > RAISED * line.size;
    const isPower =
      isRaised &&
      last &&
      left - last.right <= WORD_GAP * line.size &&
      /\d$/.test(last.text) &&
      /^[-−]?\d/.test(item.str);
    if (item.str.length > longest) [longest, line.size, line.y] = [item.str.length, size, y];
    append(line, { text: isPower ? `^${item.str}` : item.str, left, right: left + item.width });
  }
  return lines;
}
