import { longHtml, longPdf, longSheet, stockRows } from '@/bench/samples';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { flow, line, node, set } from '@/tests/support/flows';

export interface Flood {
  title: string;
  clients: number;
  /** It is uploaded, and the workflow is given its id. */
  file?: [name: string, make: () => Uint8Array | Promise<Uint8Array>];
  /** `service` is the address of one that answers with the JSON that it is sent. */
  workflow(file: string, service: string): WorkflowFile;
  exchange(): { input: unknown; output: unknown };
}

type Step = ReturnType<typeof node>;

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

const examining = (title: string, step: Step, port: string, input: () => unknown): Flood => ({
  title,
  clients: 4,
  workflow: () => flow([step, set('check', { done: true })], `begin>${step.id} ${step.id}.${port}>check`),
  exchange: () => ({ input: input(), output: { done: true } }),
});

const ROW = { type: 'object', required: ['sku'], properties: { name: { pattern: '^Steel' }, count: { minimum: 0 } } };
const prose = (characters: number) => ({ text: 'Order 4711 was sent on 3 May, as agreed. '.repeat(characters / 40) });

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
  searches: {
    title: 'A search of one list for each item of another',
    clients: 4,
    workflow: () => line([set('all', { v: '{{ $json.list.every(n => $json.list.some(m => m === n)) }}' })]),
    exchange: () => ({ input: { list: shuffled(2000) }, output: { v: true } }),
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
  guardrail: examining('A Guardrail on 2 MB of text', node('guard', 'guardrail'), 'pass', () => prose(2_000_000)),
  schema: examining(
    'A schema on 30,000 rows',
    node('validate', 'validate-json', { value: '{{ $json.rows }}', schema: { type: 'array', items: ROW } }),
    'valid',
    () => ({ rows: stockRows(30_000) }),
  ),
  repair: examining('Repairs of 200 KB of JSON', node('parse', 'output-parser'), 'out', () => ({
    text: JSON.stringify(stockRows(2000)).replaceAll('}', ',}'),
  })),
  http: {
    title: '5 MB of JSON to a service and back',
    clients: 2,
    workflow: (_, url) =>
      line([
        node('send', 'http', { method: 'POST', url, body: '{{ $json.rows }}' }),
        set('count', { rows: '{{ $json.body.length }}' }),
      ]),
    exchange: () => ({ input: { rows: stockRows(50_000) }, output: { rows: 50_000 } }),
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
