import { longHtml, longPdf, longSheet, stockRows } from '@/bench/samples';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { flow, line, node, set } from '@/tests/support/flows';

export interface Flood {
  title: string;
  clients: number;
  /** It is uploaded, and the workflow is given its id. */
  file?: [name: string, make: () => Uint8Array | Promise<Uint8Array>];
  workflow(file: string): WorkflowFile;
  exchange(): { input: unknown; output: unknown };
}

const range = (length: number) => Array.from({ length }, (_, index) => index);
const counted = (length: number) => length.toLocaleString('en');
const shuffled = (length: number) => range(length).map((n) => (n * 7919) % length);

const loops = (length: number, clients: number): Flood => ({
  title: `Loops of ${counted(length)} items`,
  clients,
  workflow: () =>
    flow(
      [
        node('each', 'for-each', { items: '{{ $json.list }}' }),
        set('double', { v: '{{ loop.item * 2 }}' }, { parent: 'each' }),
      ],
      'begin>each',
    ),
  exchange: () => ({ input: { list: range(length) }, output: { items: range(length).map((n) => ({ v: n * 2 })) } }),
});

const bodies = (rows: number, clients: number): Flood => ({
  title: `${rows / 10_000} MB of JSON in and out`,
  clients,
  workflow: () => line([set('echo', { rows: '{{ $json.rows }}' })]),
  exchange: () => ({ input: { rows: stockRows(rows) }, output: { rows: stockRows(rows) } }),
});

const reading = (title: string, file: Flood['file'], type: string, found: string): Flood => ({
  title,
  clients: 4,
  file,
  workflow: (id) => line([node('read', type, { file: id }), set('check', { found: `{{ ${found} }}` })]),
  exchange: () => ({ input: {}, output: { found: true } }),
});

export const floods: Record<string, Flood> = {
  clients: {
    title: 'Twenty steps',
    clients: 1000,
    workflow: () => line(range(20).map((index) => set(`s${index}`, { n: '{{ $json.n + 1 }}' }))),
    exchange: () => ({ input: { n: 0 }, output: { n: 20 } }),
  },
  loops: loops(1000, 64),
  'long-loops': loops(100_000, 4),
  bodies: bodies(10_000, 16),
  'big-bodies': bodies(100_000, 2),
  expressions: {
    title: 'An expression that filters, maps and sorts 100,000 items',
    clients: 4,
    workflow: () =>
      line([set('top', { v: '{{ $json.list.filter(n => n % 2).map(n => n * 3).sort((a, b) => b - a)[0] }}' })]),
    exchange: () => ({ input: { list: shuffled(100_000) }, output: { v: 99_999 * 3 } }),
  },
  costly: {
    title: 'An expression near its limit of work',
    clients: 4,
    workflow: () => line([set('twice', { v: '{{ $json.list.filter(n => $json.list.includes(n * 2)).length }}' })]),
    exchange: () => ({ input: { list: shuffled(5000) }, output: { v: 2500 } }),
  },
  sorts: {
    title: 'Sorts of 100,000 texts',
    clients: 4,
    workflow: () => line([node('sort', 'sort', { items: '{{ $json.list }}', limit: 2 })]),
    exchange: () => ({
      input: { list: shuffled(100_000).map((n) => `Bolt ${n}`) },
      output: { items: ['Bolt 0', 'Bolt 1'] },
    }),
  },
  patterns: {
    title: 'A pattern over 100,000 texts',
    clients: 4,
    workflow() {
      const conditions = [{ comparison: 'matches pattern', value: '^(\\w+\\s?)+9{5}$' }];
      return line([node('filter', 'filter', { items: '{{ $json.list }}', conditions })]);
    },
    exchange: () => ({ input: { list: range(100_000).map((n) => `Bolt ${n}`) }, output: { items: ['Bolt 99999'] } }),
  },
  pdf: reading('PDFs of 200 pages', ['a.pdf', () => longPdf(200)], 'read-document', '$json.pages.length == 200'),
  sheets: reading(
    'Sheets of 50,000 rows',
    ['a.xlsx', () => longSheet('xlsx', 50_000)],
    'spreadsheet',
    '$json.rows.length == 50000',
  ),
  html: reading(
    'HTML of 5,000 paragraphs',
    ['a.html', () => longHtml(5000)],
    'read-document',
    '$json.text.includes("Clause 4999")',
  ),
  code: {
    title: 'Code that spins for 200 ms',
    clients: 8,
    workflow: () =>
      line([node('spin', 'code', { code: 'const end = Date.now() + 200; while (Date.now() < end); return 7' })]),
    exchange: () => ({ input: {}, output: 7 }),
  },
};
