import { getResolvedPDFJS } from 'unpdf';
import type { PDFPageProxy } from 'unpdf/pdfjs';

type Matrix = [number, number, number, number, number, number];

/** Grey, RGB or RGBA bytes; or bits, with 1 for white and each row padded to a byte. */
interface Bitmap {
  width: number;
  height: number;
  data: Uint8Array;
}

interface Picture {
  /** From the unit square to the page as it is shown. */
  matrix: Matrix;
  /** Its pixels, or the id under which they arrive. */
  content: string | Bitmap;
}

/** Pixels to a point, at 300 to the inch. A coarser scan is recognised far better once it is enlarged to that. */
const SCALE = 300 / 72;
const LONGEST_SIDE = 5000;

/** What a page draws. `cover` is the share of it that its pictures take. */
export async function picturesOf(page: PDFPageProxy) {
  const { OPS, Util } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const { transform, width, height } = page.getViewport({ scale: 1 });
  const pictures: Picture[] = [];
  const saved: Matrix[] = [];
  let matrix = transform as Matrix;
  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    if (operator === OPS.transform) matrix = Util.transform(matrix, args) as Matrix;
    if (operator === OPS.paintFormXObjectBegin && args[0]) matrix = Util.transform(matrix, args[0]) as Matrix;
    if (
      operator === OPS.paintImageXObject ||
      operator === OPS.paintInlineImageXObject ||
      operator === OPS.paintImageMaskXObject
    ) {
      pictures.push({ matrix, content: typeof args[0].data === 'string' ? args[0].data : args[0] });
    }
  }
  const area = pictures.reduce((sum, { matrix: [a, b, c, d] }) => sum + Math.abs(a * d - b * c), 0);
  const blank = pictures.length === 0 && !fnArray.some((operator) => operator === OPS.constructPath);
  return { pictures, cover: area / (width * height), blank };
}

function bitmapOf(page: PDFPageProxy, { content }: Picture): Bitmap | Promise<Bitmap | null> {
  if (typeof content !== 'string') return content;
  return new Promise((resolve) => (content.startsWith('g_') ? page.commonObjs : page.objs).get(content, resolve));
}

function greyAt({ width, height, data }: Bitmap, x: number, y: number): number {
  const channels = Math.floor(data.length / (width * height));
  if (channels === 0) return (data[y * ((width + 7) >> 3) + (x >> 3)] ?? 0) & (128 >> (x & 7)) ? 255 : 0;
  const at = (y * width + x) * channels;
  const grey = channels < 3 ? (data[at] ?? 0) : ((data[at] ?? 0) + 2 * (data[at + 1] ?? 0) + (data[at + 2] ?? 0)) >> 2;
  return channels === 4 ? 255 - ((255 - grey) * (data[at + 3] ?? 0)) / 255 : grey;
}

function blendAt(bitmap: Bitmap, x: number, y: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [right, bottom] = [Math.min(left + 1, bitmap.width - 1), Math.min(top + 1, bitmap.height - 1)];
  const upper = greyAt(bitmap, left, top) * (left + 1 - x) + greyAt(bitmap, right, top) * (x - left);
  const lower = greyAt(bitmap, left, bottom) * (left + 1 - x) + greyAt(bitmap, right, bottom) * (x - left);
  return Math.round(upper * (top + 1 - y) + lower * (y - top));
}

/** The darker pixel wins, since scanners lay a sharp mask of the letters over a blurred background. */
function draw(canvas: Bitmap, bitmap: Bitmap, [a, b, c, d, e, f]: Matrix): void {
  const determinant = a * d - b * c;
  const extent = (start: number, one: number, other: number, limit: number) =>
    [
      Math.max(0, Math.floor(start + Math.min(0, one) + Math.min(0, other))),
      Math.min(limit, start + Math.max(0, one) + Math.max(0, other)),
    ] as const;
  const [[left, right], [top, bottom]] = [extent(e, a, c, canvas.width), extent(f, b, d, canvas.height)];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const across = (d * (x + 0.5 - e) - c * (y + 0.5 - f)) / determinant;
      const down = 1 - (a * (y + 0.5 - f) - b * (x + 0.5 - e)) / determinant;
      if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) continue;
      const grey = blendAt(bitmap, Math.max(0, across * bitmap.width - 0.5), Math.max(0, down * bitmap.height - 0.5));
      const at = y * canvas.width + x;
      canvas.data[at] = Math.min(canvas.data[at] ?? 0, grey);
    }
  }
}

/** The pictures as the page shows them, which may be in strips, layers or on their side: a PGM file, if all decode. */
export async function scanOf(page: PDFPageProxy, pictures: Picture[]): Promise<Uint8Array | undefined> {
  const layers: { bitmap: Bitmap; matrix: Matrix }[] = [];
  for (const picture of pictures) {
    const [bitmap, { matrix }] = [await bitmapOf(page, picture), picture];
    if (!bitmap?.data) return undefined;
    layers.push({ bitmap, matrix });
  }
  const shown = page.getViewport({ scale: 1 });
  const scale = Math.min(SCALE, LONGEST_SIDE / Math.max(shown.width, shown.height));
  const [width, height] = [Math.ceil(shown.width * scale), Math.ceil(shown.height * scale)];
  const canvas = { width, height, data: new Uint8Array(width * height).fill(255) };
  for (const { bitmap, matrix } of layers) draw(canvas, bitmap, matrix.map((value) => value * scale) as Matrix);
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), canvas.data]);
}
