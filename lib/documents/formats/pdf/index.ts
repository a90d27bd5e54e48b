import { getDocumentProxy } from 'unpdf';
import type { PDFPageProxy } from 'unpdf/pdfjs';
import { fieldOf } from '@/lib/json';
import { locked, unreadable } from '../../errors';
import type { Contents, Part, Source } from '../../types';
import { pageTexts } from './layout';
import { type Line, linesOf } from './lines';
import { picturesOf, scanOf } from './scan';

/** A scanner or an archive may stamp this much text on a page whose own is all in a picture. */
const STAMP_CHARACTERS = 200;
/** The share of a page that its pictures cover when it is a scan. */
const SCAN_COVER = 0.5;

const lengthOf = (lines: Line[]) => lines.flatMap(({ cells }) => cells).reduce((sum, { text }) => sum + text.length, 0);

/** What is typed into a form is no part of the page's text. */
async function formValues(page: PDFPageProxy): Promise<string> {
  const filled = (await page.getAnnotations()).filter(({ fieldValue }) => fieldValue?.length && fieldValue !== 'Off');
  const lines = filled.map((field) => `${field.alternativeText || field.fieldName}: ${field.fieldValue}`);
  return [...new Set(lines)].join('\n');
}

/** Empty when no text is found, null when the picture cannot be decoded, and undefined when there is nothing to recognise. */
async function recognisePage(name: string, page: PDFPageProxy, hasText: boolean) {
  const { pictures, cover, blank } = await picturesOf(page);
  if (hasText ? cover < SCAN_COVER : blank) return undefined;
  if (pictures.length === 0) return '';
  const scan = await scanOf(page, pictures);
  if (scan) return (await import('../ocr')).recognise(scan);
  if (hasText) return null;
  const reason = `page ${page.pageNumber} has no text layer, and its picture cannot be decoded. Print it to a new PDF.`;
  throw unreadable('NO_TEXT', name, reason);
}

export async function readPdf({ name, bytes }: Source): Promise<Contents> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error) => {
    throw error.name === 'PasswordException' ? locked(name) : error;
  });
  try {
    const pages: { lines: Line[]; values: string; recognised?: string | null }[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const lines = await linesOf(page);
      const length = lengthOf(lines);
      const recognised = length > STAMP_CHARACTERS ? undefined : await recognisePage(name, page, length > 0);
      pages.push({ lines, values: await formValues(page), recognised });
      page.cleanup();
    }
    const texts = pageTexts(pages.map(({ lines }) => lines));
    const parts = pages.map(({ values, recognised }, index): Part => {
      const written = texts[index] ?? '';
      // A short page that was scanned and recognised before has both.
      const known = new Set(written.split(/\s+/));
      const words = recognised ? recognised.split(/\s+/) : [];
      const isNew = words.filter((word) => !known.has(word)).length > words.length / 4;
      const text = [written, isNew && recognised, values].filter(Boolean).join('\n\n');
      return { page: index + 1, text, ...(isNew && { ocr: true }) };
    });
    const pagesWithoutText = pages.flatMap(({ recognised }, index) =>
      recognised === null || (recognised === '' && !parts[index]?.text) ? index + 1 : [],
    );
    const title = fieldOf((await pdf.getMetadata()).info, 'Title');
    return { title: typeof title === 'string' ? title.trim() : undefined, parts, pagesWithoutText };
  } finally {
    await pdf.destroy();
  }
}
