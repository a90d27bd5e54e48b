import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorkspace, ServerProcess, type Settings } from '@/tests/support/server-process';

const CLOCK_TICK_MS = 10;

/** The built server under its default settings, in a process and a data folder of its own. It is measured through /proc. */
export async function startProduct(allowHosts: string, more: Settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
  const settings = { MILLRACE_DATA_DIR: join(folder, 'data'), MILLRACE_ALLOW_HOSTS: allowHosts, ...more };
  const log = join(folder, 'server.log');
  const server = new ServerProcess(settings, log, 'scripts/start.mjs');
  const workspace = await createWorkspace(settings, () => server.url);
  const began = performance.now();
  await server.start();
  const proc = (name: string) => readFileSync(`/proc/${server.pid}/${name}`, 'utf8');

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
    /** User and system time, of all threads. */
    cpuMs(): number {
      const [user, system] = proc('stat').replace(/.*\) /, '').split(' ').slice(11, 13);
      return (Number(user) + Number(system)) * CLOCK_TICK_MS;
    },
    memoryMb: () => Number(/VmRSS:\s*(\d+)/.exec(proc('status'))?.[1]) / 1024,
    restart: () => server.stop('SIGTERM').then(() => server.start()),
    async stop(): Promise<void> {
      await server.stop('SIGTERM');
      for (const line of readFileSync(log, 'utf8').match(/^.*"level":"(warn|error)".*$/gm) ?? []) console.error(line);
      rmSync(folder, { recursive: true });
    },
  };
}
