import { Pool } from 'undici';
import type { Workload } from './workloads';

export interface Target {
  origin: string;
  path: string;
  headers: Record<string, string>;
}

let serial = 0;

/** The run in an answer, if it has succeeded with the right output for the `n`th input. */
export function checkRun(workload: Workload, n: number, text: string): { endedAt: string } {
  const run = JSON.parse(text);
  if (run.status === 'succeeded' && workload.isRight(n, run.output)) return run;
  throw new Error(`${workload.title} answered ${text.slice(0, 300)}`);
}

/** The `n`th request, and the check of its answer. */
export type Exchange = (n: number) => {
  body: string;
  headers?: Record<string, string>;
  check(text: string): unknown;
};

const runOf =
  (workload: Workload): Exchange =>
  (n) => ({ body: JSON.stringify({ input: workload.input(n) }), check: (text) => checkRun(workload, n, text) });

export const load = (target: Target, workload: Workload, clients: number, until: number | AbortSignal) =>
  drive(target, runOf(workload), clients, until);

/** Each client sends its next request when its last has answered. Every answer is checked. `until` is in seconds, or a signal. */
export async function drive(
  { origin, path, headers }: Target,
  exchange: Exchange,
  clients: number,
  until: number | AbortSignal,
) {
  const pool = new Pool(origin, { connections: clients });
  const latencies: number[] = [];
  const began = performance.now();
  async function client(): Promise<void> {
    while (typeof until === 'number' ? performance.now() - began < until * 1000 : !until.aborted) {
      const { body, headers: own, check } = exchange(++serial);
      const sentAt = performance.now();
      const text = await (await pool.request({ method: 'POST', path, headers: own ?? headers, body })).body.text();
      latencies.push(performance.now() - sentAt);
      check(text);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  const elapsed = (performance.now() - began) / 1000;
  await pool.close();
  latencies.sort((a, b) => a - b);
  const percentile = (share: number) => latencies[Math.floor(latencies.length * share)] ?? Number.NaN;
  return {
    runs: latencies.length,
    perSecond: latencies.length / elapsed,
    p50: percentile(0.5),
    p99: percentile(0.99),
    max: latencies.at(-1) ?? Number.NaN,
  };
}
