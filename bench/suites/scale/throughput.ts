import { randomBytes } from 'node:crypto';
import { load, type Target } from '@/bench/load';
import { startProduct } from '@/bench/product';
import type { Workload } from '@/bench/workloads';
import type { Sql } from '@/lib/platform/database';
import { client } from '@/tests/support/client';
import type { Product, Report } from '../studio';

const ROUNDS = 8;

interface Side {
  product: Product;
  target: Target;
}

/** The two take turns, since a machine's speed drifts by more than the difference that is looked for. */
async function compare(sides: Record<'empty' | 'full', Side>, workload: Workload, seconds: number, report: Report) {
  const totals = Object.entries(sides).map(([name, side]) => ({ name, ...side, runs: 0, seconds: 0, cpuMs: 0 }));
  for (const { target } of totals) await load(target, workload, workload.clients, seconds / 4);
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of totals) {
      const cpuBefore = side.product.cpuMs();
      const { runs, perSecond } = await load(side.target, workload, workload.clients, seconds / ROUNDS);
      side.runs += runs;
      side.seconds += runs / perSecond;
      side.cpuMs += side.product.cpuMs() - cpuBefore;
    }
  }
  const [empty = 0, full = 0] = totals.map(({ name, runs, seconds, cpuMs }) => {
    report(`One-step runs a second, ${name}`, runs / seconds);
    report(`Server CPU a run, ${name}, µs`, (1000 * cpuMs) / runs);
    return runs / seconds;
  });
  report('Throughput lost, %', 100 * (1 - full / empty), 20);
}

/** Sets a full instance beside a new one. On PostgreSQL that one gets a database of its own on the same server. */
export async function compareWithEmpty(full: Side, sql: Sql, workload: Workload, seconds: number, report: Report) {
  const url = process.env.BENCH_DATABASE_URL;
  const name = `millrace_bench_${randomBytes(8).toString('hex')}`;
  if (url) await sql.query(`CREATE DATABASE ${name}`, []);
  const product = await startProduct('', {
    DATABASE_URL: url ? Object.assign(new URL(url), { pathname: name }).href : '',
  });
  try {
    const { origin, headers } = product;
    const path = `/api/v1/workflows/${await client(() => origin, headers).publish(workload.workflow)}/runs?wait=60`;
    await compare({ empty: { product, target: { origin, headers, path } }, full }, workload, seconds, report);
  } finally {
    await product.stop();
    if (url) await sql.query(`DROP DATABASE ${name} WITH (FORCE)`, []);
  }
}
