// The nodes that read files and pages. Where a library does the work, the floor is that library in this process.
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import Papa from 'papaparse';
import { chromium } from 'playwright-core';
import { extractText } from 'unpdf';
import { readWorkbook } from '@/lib/documents/sheets/read';
import { writeSheet } from '@/lib/documents/sheets/write';
import { docx, pdf, say } from '@/tests/documents/files';
import { type Answer, type Case, runOf } from './case';
import { only, orders, page, paragraphs, times, words } from './inputs';
import type { Stage } from './stage';

const holding = (last: string | undefined): [(output: Answer) => unknown, true] => [
  ({ text }) => text.includes(last),
  true,
];

function visiting(type: string, config: Answer, size: number, { outside }: Stage) {
  outside.given.page = { type: 'text/html', body: page(size) };
  return { file: only(type, { url: outside.site.url, ...config }), input: {}, gives: holding(paragraphs(size).at(-1)) };
}

const onPage = (name: string, config: Answer, read: (html: string) => unknown) =>
  runOf(name, 30, 'paragraphs', (size, stage) => ({
    ...visiting(name.split(' ')[0] as string, config, size, stage),
    bare: () => read(stage.outside.given.page.body),
    syncs: 1,
  }));

const article = (html: string) => new Readability(parseHTML(html).document).parse();

export const documentCases: Case[] = [
  onPage('document-loader', {}, article),
  onPage('web-scraping', {}, article),
  onPage(
    'web-scraping selector',
    { captureAs: 'querySelector', querySelector: 'p' },
    (html) => parseHTML(html).document.querySelectorAll('p').length,
  ),
  // The floor is a new context in a browser that is already running.
  runOf(
    'browse',
    30,
    'paragraphs',
    async (size, stage) => {
      const browser = await chromium.launch({ executablePath: stage.programs.chromium });
      stage.afterwards(() => browser.close());
      async function bare() {
        const tab = await browser.newPage();
        await tab.setContent(page(size));
        await tab.screenshot();
        await tab.close();
      }
      return { ...visiting('browse', {}, size, stage), bare, syncs: 3 };
    },
    'chromium',
  ),
  runOf('read-document pdf', 5, 'pages', async (size, { upload }) => {
    const pageOf = (p: number) => ({
      content: times(40, (row) => say(words(8, p * 40 + row), 50, 750 - row * 14)).join(''),
    });
    const bytes = pdf(times(size, pageOf));
    return {
      file: only('read-document'),
      input: { file: await upload('a.pdf', bytes) },
      gives: holding(words(8, size * 40 - 1)),
      bare: () => extractText(new Uint8Array(bytes)),
    };
  }),
  runOf('read-document docx', 50, 'paragraphs', async (size, { upload }) => {
    const buffer = docx(
      paragraphs(size)
        .map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`)
        .join(''),
    );
    return {
      file: only('read-document'),
      input: { file: await upload('a.docx', buffer) },
      gives: holding(paragraphs(size).at(-1)),
      bare: async () => (await import('mammoth')).default.convertToHtml({ buffer }),
    };
  }),
  ...(['csv', 'xlsx'] as const).flatMap((format) => [
    runOf(`spreadsheet ${format} read`, 300, 'orders', async (size, { upload }) => {
      const bytes = await writeSheet({ format, rows: orders(size) });
      return {
        file: only('spreadsheet'),
        input: { file: await upload(`a.${format}`, bytes) },
        gives: [({ rows }) => rows.map(({ note }: Answer) => note), orders(size).map(({ note }) => note)],
        bare: () =>
          format === 'csv'
            ? Papa.parse(Buffer.from(bytes).toString(), { header: true })
            : readWorkbook({ name: 'a.xlsx', bytes }, format),
      };
    }),
    runOf(`spreadsheet ${format} write`, 300, 'orders', (size) => {
      const rows = orders(size);
      return {
        file: only('spreadsheet', { operation: 'write', fileName: `a.${format}` }),
        input: { rows },
        gives: [({ file }) => [file.name, file.bytes > size * 20], [`a.${format}`, true]],
        bare: () => (format === 'csv' ? Papa.unparse(rows) : writeSheet({ format, rows })),
        syncs: 3,
      };
    }),
  ]),
];
