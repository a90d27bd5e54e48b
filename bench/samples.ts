import { writeSheet } from '@/lib/documents/sheets/write';
import { pdf, say } from '@/tests/documents/files';

const sentence = (page: number, row: number) =>
  `Clause ${page}.${row} says that each order is delivered within ten days of its payment in full.`;

export function longPdf(pages: number): Uint8Array {
  const pageOf = (page: number) => Array.from({ length: 50 }, (_, row) => say(sentence(page, row), 50, 750 - row * 14));
  return pdf(Array.from({ length: pages }, (_, page) => ({ content: pageOf(page + 1).join('') })));
}

export function longHtml(paragraphs: number): Uint8Array {
  const body = Array.from({ length: paragraphs }, (_, n) => `<p>${sentence(n, 1)} <a href="/${n}">More</a></p>`);
  return Buffer.from(
    `<!doctype html><html><title>Terms</title><body><article>${body.join('')}</article></body></html>`,
  );
}

/** About 100 bytes each as JSON. Their names are in no order. */
export const stockRows = (length: number) =>
  Array.from({ length }, (_, n) => ({
    sku: String(n).padStart(7, '0'),
    name: `Steel bolt ${(n * 7919) % length}`,
    shelf: `A-${n % 90}`,
    count: n % 1000,
    price: n / 100,
    stocked: n % 2 === 0,
  }));

export const longSheet = (format: 'xlsx' | 'csv', rows: number) => writeSheet({ format, rows: stockRows(rows) });
