import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import type { Gauges } from './processes';
import type { Workload } from './workloads';

export interface Target {
  origin: string;
  path: string;
  headers: Record<string, string>;
}

const REST_MS = 5000;

let serial = 0;

export const round = (value: number) => Number(value.toPrecision(3));

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;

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

export const runOf =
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
  return {
    runs: latencies.length,
    perSecond: latencies.length / elapsed,
    p50: quantile(latencies, 0.5),
    p99: quantile(latencies, 0.99),
    max: latencies.at(-1) ?? Number.NaN,
  };
}

/** A server's memory once it has been left alone for a while. */
export const measureAtRest = (server: Gauges) => sleep(REST_MS).then(() => round(server.familyMemoryMb()));

/** A warm-up, then all the clients, then one alone. `runs` counts all three. */
export async function measureUnder(
  server: Gauges,
  target: Target,
  exchange: Exchange,
  clients: number,
  seconds: number,
) {
  const warmUp = await drive(target, exchange, Math.min(clients, 16), seconds / 2);
  const cpuBefore = server.cpuMs();
  const busy = await drive(target, exchange, clients, seconds);
  const [cpuMs, memoryMb] = [server.cpuMs() - cpuBefore, server.familyMemoryMb()];
  const alone = await drive(target, exchange, 1, seconds / 3);
  return {
    runs: warmUp.runs + busy.runs + alone.runs,
    clients,
    'runs/s': round(busy.perSecond),
    'CPU ms/run': round(cpuMs / busy.runs),
    'p50 ms': round(busy.p50),
    'p99 ms': round(busy.p99),
    'p50 ms alone': round(alone.p50),
    MB: round(memoryMb),
  };
}
