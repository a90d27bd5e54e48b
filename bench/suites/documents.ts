import { load, round } from '@/bench/load';
import { startProduct } from '@/bench/product';
import { longPdf, longSheet } from '@/bench/samples';
import { workloads } from '@/bench/workloads';
import { line, node, set } from '@/tests/support/flows';

const [PAGES, ROWS] = [500, 100_000];
const IDLE_SECONDS = 2;

/** Reads large files through the API, while one client times one-step runs. */
export async function measureDocuments(): Promise<void> {
  const files = [
    { name: 'pages.pdf', bytes: longPdf(PAGES), type: 'read-document', list: 'pages', length: PAGES },
    { name: 'rows.xlsx', bytes: await longSheet('xlsx', ROWS), type: 'spreadsheet', list: 'rows', length: ROWS },
    { name: 'rows.csv', bytes: await longSheet('csv', ROWS), type: 'spreadsheet', list: 'rows', length: ROWS },
  ];
  const oneStep = Object.values(workloads('')).find(({ title }) => title === 'One step');
  if (!oneStep) throw new Error('There is no workload to time.');
  const product = await startProduct('');
  async function publish(workflow: unknown): Promise<string> {
    const { id } = await product.call<{ id: string }>('POST', '/workflows', workflow);
    await product.call('POST', `/workflows/${id}/publish`);
    return `/workflows/${id}/runs?wait=300`;
  }
  try {
    const target = { ...product, path: `/api/v1${await publish(oneStep.workflow)}` };
    const shown = ({ p50, p99, max }: Awaited<ReturnType<typeof load>>) => ({
      'p50 ms': round(p50),
      'p99 ms': round(p99),
      'max ms': round(max),
    });
    await load(target, oneStep, 1, IDLE_SECONDS);
    const table: Record<string, object> = { Idle: shown(await load(target, oneStep, 1, IDLE_SECONDS)) };
    for (const { name, bytes, type, list, length } of files) {
      const body = new FormData();
      body.set('file', new Blob([Buffer.from(bytes)]), name);
      const headers = { authorization: product.headers.authorization };
      const { id: file } = await (
        await fetch(`${product.origin}/api/v1/files`, { method: 'POST', headers, body })
      ).json();
      const path = await publish(
        line([node('read', type, { file }), set('count', { length: `{{ $json.${list}.length }}` })]),
      );

      const done = new AbortController();
      const meanwhile = load(target, oneStep, 1, done.signal);
      const began = performance.now();
      const run = await product
        .call<{ output?: { length: number } }>('POST', path, { input: {} })
        .finally(() => done.abort());
      const seconds = round((performance.now() - began) / 1000);
      table[`${name} (${length})`] = { ...shown(await meanwhile), 'read in s': seconds };
      if (run.output?.length !== length) throw new Error(`${name} gave ${JSON.stringify(run).slice(0, 300)}`);
    }
    console.log('One-step runs from one client, while a file is read:');
    console.table(table);
  } finally {
    await product.stop();
  }
}
