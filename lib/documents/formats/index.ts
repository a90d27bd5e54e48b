import { readWorkbook } from '../sheets/read';
import type { Contents, Format, Source } from '../types';
import { decode } from './decode';
import { detectFormat } from './detect';

const READERS: Record<Format, (source: Source) => Contents | Promise<Contents>> = {
  pdf: async (source) => (await import('./pdf')).readPdf(source),
  docx: async (source) => (await import('./word')).readWord(source),
  html: async (source) => (await import('./html')).readHtml(source),
  image: async ({ bytes }) => ({ parts: [{ text: await (await import('./ocr')).recognise(bytes), ocr: true }] }),
  xlsx: (source) => readWorkbook(source, 'xlsx'),
  csv: (source) => readWorkbook(source, 'csv'),
  text: (source) => ({ parts: [{ text: decode(source).replace(/\r\n?/g, '\n') }] }),
};

export async function readContents(source: Source): Promise<Contents & { format: Format }> {
  const format = await detectFormat(source);
  const { parts, ...rest } = await READERS[format](source);
  // PostgreSQL stores no text that holds a zero.
  const cleaned = parts.map((part) => ({
    ...part,
    text: part.text.replaceAll('\0', '').replace(/^\n+/, '').trimEnd(),
  }));
  return { ...rest, format, parts: cleaned.filter(({ text }) => text !== '') };
}
