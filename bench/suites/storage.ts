// npm run bench -- storage. BENCH_RUNS sets how many runs retention removes, and BENCH_DATABASE_URL an empty PostgreSQL.

import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkRun, load } from '@/bench/load';
import { startProduct } from '@/bench/product';
import { type Workload, workloads } from '@/bench/workloads';
import { DATABASE_FILE } from '@/lib/operations/instance';
import { DAY_MS } from '@/lib/time';
import { client } from '@/tests/support/client';
import { openFiller, type Share } from './scale/fill';

const OLD_RUNS = Number(process.env.BENCH_RUNS ?? 200_000);
const TARGET_BYTES = { one: 2700, twenty: 15_000 };
const PROBE_GAP_MS = 10;

export async function measureStorage(seconds: number): Promise<void> {
  const { one, twenty } = workloads('') as Record<'one' | 'twenty', Workload>;
  const DATABASE_URL = process.env.BENCH_DATABASE_URL ?? '';
  const product = await startProduct('', { DATABASE_URL, MILLRACE_KEEP_RUNS_DAYS: '30' });
  const filler = await openFiller(product.settings);
  const api = client(() => product.origin, product.headers);
  const rows: Record<string, unknown> = {};
  const report = (what: string, measured: number, target?: number) => {
    rows[what] = { measured: Number(measured.toPrecision(3)), ...(target && { target, met: measured < target }) };
  };
  const figure = async (query: string) =>
    Number(Object.values((await filler.sql.query<object>(query, []))[0] ?? {})[0]);

  /** With every index, and without the write-ahead log, whose size does not follow the number of runs. */
  async function bytes(): Promise<number> {
    if (DATABASE_URL) return figure('SELECT pg_database_size(current_database())');
    return figure('SELECT "page_count" * "page_size" FROM pragma_page_count, pragma_page_size');
  }
  const onDisk = async () =>
    DATABASE_URL ? bytes() : statSync(join(product.settings.MILLRACE_DATA_DIR, DATABASE_FILE)).size;

  /** One run after another, with a gap, so that their own rows hardly count. */
  async function probe(when: string, workflowId: string, isOver: () => boolean): Promise<void> {
    const times: number[] = [];
    for (let n = 0; !isOver(); n++, await sleep(PROBE_GAP_MS)) {
      const began = performance.now();
      const answer = await api.send('POST', `/workflows/${workflowId}/runs?wait=60`, { input: one.input(n) });
      checkRun(one, n, await answer.text());
      times.push(performance.now() - began);
    }
    times.sort((a, b) => a - b);
    for (const [name, share] of Object.entries({ median: 0.5, '99th percentile': 0.99, slowest: 1 }))
      report(`A run ${when}, ${name}, ms`, times[Math.ceil(times.length * share) - 1] ?? Number.NaN);
  }

  try {
    const workspaceId = (await api.ok('GET', '/me')).workspace.id;
    const shares: Share[] = [];
    for (const [workload, target] of [
      [one, TARGET_BYTES.one],
      [twenty, TARGET_BYTES.twenty],
    ] as const) {
      const run = await api.runOnce(workload.workflow, workload.input(0));
      shares.push({ ...run, workspaceId });
      const before = await bytes();
      const path = `/api/v1/workflows/${run.workflowId}/runs?wait=60`;
      const { runs } = await load({ ...product, path }, workload, workload.clients, seconds / 2);
      report(`${workload.title}, bytes a run`, ((await bytes()) - before) / runs, target);
    }
    const { workflowId } = shares[0] as Share;
    const addOldRuns = () =>
      filler.copyRuns(shares, OLD_RUNS, { since: Date.now() - 60 * DAY_MS, until: Date.now() - 31 * DAY_MS });

    const end = Date.now() + (seconds * 1000) / 2;
    await probe('before retention', workflowId, () => Date.now() > end);
    report('The database without the old runs, MB', (await onDisk()) / 1e6);
    await addOldRuns();
    report(`With ${OLD_RUNS} old runs, MB`, (await bytes()) / 1e6);
    // The first pass begins with the server.
    await product.restart();
    const began = performance.now();
    await probe('during retention', workflowId, () => /Removed old runs|could not be removed/.test(product.output()));
    report('The pass, s', (performance.now() - began) / 1000);
    assert.match(product.output(), new RegExp(`"runs":${OLD_RUNS},`));
    report('On disk after the pass, MB', (await onDisk()) / 1e6);

    // PostgreSQL keeps the space for new rows, once autovacuum has been by.
    if (DATABASE_URL) {
      await filler.sql.transact([{ sql: 'VACUUM', params: [] }]);
      await addOldRuns();
      report('After a vacuum and as many runs again, MB', (await bytes()) / 1e6);
    }
  } finally {
    console.table(rows);
    await filler.close();
    await product.stop();
  }
}
