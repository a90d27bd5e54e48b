// npm run bench -- modes [workload ...]. BENCH_MODES names the modes, such as cluster.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Pool } from 'undici';
import { checkRun, load, type Target } from '@/bench/load';
import { type Workload, workloads } from '@/bench/workloads';
import { lacking, type Mode, startInstallation } from '@/tests/support/cluster';
import { createWorkspace } from '@/tests/support/server-process';

const MODES: Record<Mode, string> = {
  embedded: 'Embedded, SQLite',
  postgresql: 'Embedded, PostgreSQL',
  cluster: 'Two processes, Inngest',
};
const USUAL = ['one', 'model'];
const BURST = Number(process.env.BENCH_BURST ?? 1000);

/** Starts a burst of runs without waiting, then reads and checks each. The time is from the first start to the last end. */
async function queue({ origin, path, headers }: Target, workload: Workload, count: number): Promise<number> {
  const pool = new Pool(origin, { connections: workload.clients });
  const call = async (method: string, path: string, body?: string) =>
    (await pool.request({ method, path, headers, body })).body.text();
  const began = Date.now();
  const started = await Promise.all(
    Array.from({ length: count }, (_, n) => call('POST', path, JSON.stringify({ input: workload.input(n) }))),
  );
  const ends = await Promise.all(
    started.map(async (text, n) => {
      const { id } = JSON.parse(text);
      if (!id) throw new Error(`A run was not accepted: ${text}`);
      const answer = await call('GET', `/api/v1/runs/${id}?wait=120`);
      return Date.parse(checkRun(workload, n, answer).endedAt);
    }),
  );
  await pool.close();
  return count / ((Math.max(...ends) - began) / 1000);
}

async function measure(mode: Mode, modelHost: string, chosen: Workload[], seconds: number) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
  const installation = await startInstallation(mode, { folder, settings: { MILLRACE_ALLOW_HOSTS: modelHost } });
  try {
    const { headers, publish } = await createWorkspace(installation.settings, installation.url);
    const rows = [];
    for (const workload of chosen) {
      const path = `/api/v1/workflows/${await publish(workload.workflow)}/runs`;
      const queued = { origin: installation.url(), path, headers };
      const awaited = { ...queued, path: `${path}?wait=60` };
      await load(awaited, workload, workload.clients, seconds / 2);
      const { perSecond } = await load(awaited, workload, workload.clients, seconds);
      await queue(queued, workload, Math.ceil(BURST / 10));
      rows.push({
        mode: MODES[mode],
        workload: workload.title,
        'awaited runs/s': Math.round(perSecond),
        'queued runs/s': Math.round(await queue(queued, workload, BURST)),
      });
    }
    return rows;
  } finally {
    await installation.stop();
    rmSync(folder, { recursive: true });
  }
}

/** Runs per second in each mode, with all its programs and the clients on this machine. */
export async function measureModes(modelHost: string, names: string[], seconds: number): Promise<void> {
  const chosen = Object.entries(workloads(modelHost))
    .filter(([name]) => (names.length > 0 ? names : USUAL).includes(name))
    .map(([, workload]) => workload);
  const rows = [];
  for (const mode of (process.env.BENCH_MODES?.split(',') ?? Object.keys(MODES)) as Mode[]) {
    const lack = lacking(mode);
    if (lack) console.log(`Skipped "${MODES[mode]}", which ${lack}.`);
    else rows.push(...(await measure(mode, modelHost, chosen, seconds)));
  }
  console.table(rows);
}
