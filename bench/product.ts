import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorkspace, ServerProcess, type Settings } from '@/tests/support/server-process';
import { runOf } from './load';
import { gaugesOf } from './processes';
import type { Workload } from './workloads';

export type Product = Awaited<ReturnType<typeof startProduct>>;

/** The built server under its default settings, in a process and a data folder of its own. */
export async function startProduct(allowHosts: string, more: Settings = {}, launcher: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
  const settings = { MILLRACE_DATA_DIR: join(folder, 'data'), MILLRACE_ALLOW_HOSTS: allowHosts, ...more };
  const log = join(folder, 'server.log');
  const server = new ServerProcess(settings, log, 'scripts/start.mjs', launcher);
  const workspace = await createWorkspace(settings, () => server.url);
  const began = performance.now();
  await server.start();

  return {
    get origin() {
      return server.url;
    },
    get pid() {
      return server.pid as number;
    },
    settings,
    headers: workspace.headers,
    output: () => readFileSync(log, 'utf8'),
    startMs: performance.now() - began,
    call: <Answer>(method: string, path: string, body?: unknown): Promise<Answer> => workspace.ok(method, path, body),
    ...gaugesOf(server),
    /** Gives where and how to start its runs and wait for them. */
    async publish(workload: Workload) {
      const { id } = await workspace.ok('POST', '/workflows', workload.workflow);
      await workspace.ok('POST', `/workflows/${id}/publish`);
      if (workload.cap) await workspace.ok('PUT', `/caps/${id}`, workload.cap);
      const target = { origin: server.url, headers: workspace.headers, path: `/api/v1/workflows/${id}/runs?wait=60` };
      return { target, exchange: runOf(workload) };
    },
    restart: () => server.stop('SIGTERM').then(() => server.start()),
    async stop(): Promise<void> {
      await server.stop('SIGTERM');
      for (const line of readFileSync(log, 'utf8').match(/^.*"level":"(warn|error)".*$/gm) ?? []) console.error(line);
      rmSync(folder, { recursive: true });
    },
  };
}
