// npm run bench -- operations. With BENCH_DATABASE_URL, an empty PostgreSQL, it also moves the database there.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { round } from '@/bench/load';
import { readTree } from '@/bench/processes';
import { startProduct } from '@/bench/product';
import { type Workload, workloads } from '@/bench/workloads';
import { DATABASE_FILE } from '@/lib/operations/instance';
import { DAY_MS } from '@/lib/time';
import { client } from '@/tests/support/client';
import { environment, type Settings } from '@/tests/support/server-process';
import { openFiller } from './scale/fill';

const RUNS = Number(process.env.BENCH_RUNS ?? 100_000);
const [FILES, FILE_BYTES] = [40, 5e6];
const PASSPHRASE = 'a long enough passphrase';

async function timed(settings: Settings, ...args: string[]) {
  const env = environment(settings) as unknown as NodeJS.ProcessEnv;
  const began = performance.now();
  const done = promisify(execFile)(process.execPath, ['dist/cli.js', ...args], { env });
  done.child.stdin?.end(PASSPHRASE);
  let mb = 0;
  const watch = setInterval(() => {
    mb = Math.max(mb, readTree(done.child.pid).mb);
  }, 50);
  await done.finally(() => clearInterval(watch));
  return { s: round((performance.now() - began) / 1000), 'peak MB': round(mb) };
}

async function runsIn(settings: Settings): Promise<number | undefined> {
  const { sql, close } = await openFiller(settings);
  return (await sql.query<{ runs: number }>('SELECT COUNT(*) AS "runs" FROM "Run"', []).finally(close))[0]?.runs;
}

export async function measureOperations(): Promise<void> {
  const product = await startProduct('');
  try {
    const { settings } = product;
    const api = client(() => product.origin, { authorization: product.headers.authorization });
    const { workflow, input } = workloads('').twenty as Workload;
    const [run, { workspace }] = [await api.runOnce(workflow, input(0)), await api.ok('GET', '/me')];
    const filler = await openFiller(settings);
    await filler
      .copyRuns([{ ...run, workspaceId: workspace.id }], RUNS - 1, {
        since: Date.now() - DAY_MS,
        until: Date.now() - 60_000,
      })
      .finally(filler.close);
    for (let n = 0; n < FILES; n++) await api.upload(`${n}.bin`, randomBytes(FILE_BYTES));

    const folder = dirname(settings.MILLRACE_DATA_DIR);
    const [archive, copy] = [join(folder, 'backup.tar.gz'), { MILLRACE_DATA_DIR: join(folder, 'restored') }];
    const rows: Record<string, object> = {};
    rows.backup = await timed(settings, 'backup', archive);
    rows.restore = await timed(copy, 'restore', archive);
    assert.equal(await runsIn(copy), RUNS);
    const megabytes = round(statSync(join(copy.MILLRACE_DATA_DIR, DATABASE_FILE)).size / 1e6);
    if (process.env.BENCH_DATABASE_URL) {
      const moved = { ...copy, DATABASE_URL: process.env.BENCH_DATABASE_URL };
      rows['move database'] = await timed(moved, 'move', 'database');
      assert.equal(await runsIn(moved), RUNS);
    }
    console.log(`${RUNS} runs in ${megabytes} MB, and ${(FILES * FILE_BYTES) / 1e6} MB of files.`);
    console.table(rows);
  } finally {
    await product.stop();
  }
}
