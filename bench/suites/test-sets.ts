import { setTimeout as sleep } from 'node:timers/promises';
import { startProduct } from '@/bench/product';
import { workloads } from '@/bench/workloads';
import type { TrialView } from '@/lib/services/test-sets/schema';

const POLL_MS = 50;
const REPLAYED = 500;

/** Times a sheet of cases on its way in and through, and a replay. The model answers at once, so the time is Millrace's. */
export async function measureTestSets(modelHost: string): Promise<void> {
  const product = await startProduct(modelHost);
  const { call, origin, headers } = product;

  async function timed(path: string, body: object) {
    const [began, cpuBefore] = [performance.now(), product.cpuMs()];
    let trial = await call<TrialView>('POST', path, body);
    while (trial.status === 'running') trial = await sleep(POLL_MS).then(() => call('GET', `/trials/${trial.id}`));
    if (trial.passed !== trial.total) throw new Error(`Only ${trial.passed} of ${trial.total} passed.`);
    const [ms, MB] = [performance.now() - began, product.memoryMb()].map(Math.round);
    return { ms, 'CPU ms/run': (product.cpuMs() - cpuBefore) / trial.total, MB };
  }

  try {
    const rows: Record<string, object> = {};
    let path = '';
    for (const count of [200, 2000]) {
      path = `/workflows/${(await call<{ id: string }>('POST', '/workflows', workloads(modelHost).model?.workflow)).id}`;
      const lines = Array.from({ length: count }, (_, n) => `${n},ECHO:q${n},check.true`);
      const body = new FormData();
      body.set('file', new Blob([['n,contains,visits', ...lines].join('\n')]), 'cases.csv');
      const began = performance.now();
      const request = { method: 'POST', headers: { authorization: headers.authorization }, body };
      const { id: file } = await (await fetch(`${origin}/api/v1/files`, request)).json();
      await call('POST', `${path}/test-cases/sheets`, { file });
      const upload = Math.round(performance.now() - began);
      rows[`${count} cases`] = { ...(await timed(`${path}/trials`, {})), 'upload ms': upload };
    }
    await call('POST', `${path}/publish`);
    for (let n = 0; n < REPLAYED; n++) await call('POST', `${path}/runs?wait=60`, { input: { n } });
    rows[`Replay of ${REPLAYED} runs`] = await timed(`${path}/replays`, { runs: REPLAYED });
    console.table(rows);
  } finally {
    await product.stop();
  }
}
