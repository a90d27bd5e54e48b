import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const CLOCK_TICK_MS = 10;

/** The built server under its default settings, in a process and a data folder of its own. It is measured through /proc. */
export async function startProduct(allowHosts: string) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
  const env = { ...process.env, PORT: '0', MILLRACE_DATA_DIR: folder, MILLRACE_ALLOW_HOSTS: allowHosts };
  const { apiKey } = JSON.parse(
    execFileSync(process.execPath, ['dist/cli.js', 'workspace', 'create', 'Bench', '--json'], { env }).toString(),
  );
  const began = performance.now();
  const server = spawn(process.execPath, [...process.execArgv, 'scripts/start.mjs'], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const origin = await new Promise<string>((resolve, reject) => {
    server.on('exit', () => reject(new Error('The server did not start.')));
    createInterface(server.stderr).on('line', (line) => {
      if (line.includes('Millrace is ready')) resolve(JSON.parse(line).url);
      else if (!line.includes('"level":"info"')) console.error(line);
    });
  });
  const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
  const proc = (name: string) => readFileSync(`/proc/${server.pid}/${name}`, 'utf8');

  return {
    origin,
    headers,
    startMs: performance.now() - began,
    async call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
      const answer = await fetch(`${origin}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
      if (!answer.ok) throw new Error(`${method} ${path}: ${await answer.text()}`);
      return answer.json();
    },
    /** User and system time, of all threads. */
    cpuMs(): number {
      const [user, system] = proc('stat').replace(/.*\) /, '').split(' ').slice(11, 13);
      return (Number(user) + Number(system)) * CLOCK_TICK_MS;
    },
    memoryMb: () => Number(/VmRSS:\s*(\d+)/.exec(proc('status'))?.[1]) / 1024,
    async stop(): Promise<void> {
      server.kill();
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}
