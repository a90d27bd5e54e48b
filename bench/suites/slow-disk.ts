import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { drive, quantile, round } from '@/bench/load';
import { type Product, startProduct } from '@/bench/product';
import { type Workload, workloads } from '@/bench/workloads';

const CLIENTS = 64;
const ADDED_MS = 3;
const ROUNDS = 5;
const SYNCS = 'fsync,fdatasync';
const TIME_SYNCS = `const file = fs.openSync(process.argv[1], 'w');
console.log(JSON.stringify(Array.from({ length: 300 }, () => {
  fs.writeSync(file, 'x', 0);
  const began = performance.now();
  fs.fsyncSync(file);
  return performance.now() - began;
})));`;

/** Stops a program at its syncs alone, and holds each for so long. */
const holding = (ms: number) =>
  `strace -D -f --seccomp-bpf -qq -o /dev/null -e trace=${SYNCS} -e inject=${SYNCS}:delay_exit=${Math.round(ms * 1000)}`.split(
    ' ',
  );

function syncMs(launcher: string[]): number {
  const file = join(tmpdir(), `millrace-sync-${process.pid}`);
  const [program = '', ...args] = [...launcher, process.execPath, '-e', TIME_SYNCS, file];
  const times = JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));
  rmSync(file);
  return quantile(times, 0.5);
}

/** Tracing takes time too, so the hold is shortened by what it is measured to take. */
function slowDisk(): string[] {
  const usual = syncMs([]);
  const tracing = syncMs(holding(ADDED_MS)) - usual - ADDED_MS;
  const launcher = holding(ADDED_MS - tracing);
  console.log(`A sync takes ${round(usual)} ms, and ${round(syncMs(launcher))} ms on the slow disk.`);
  return launcher;
}

/** The two take turns, so that both meet the same host. */
async function compare(usual: Product, slow: Product, workload: Workload, seconds: number) {
  const [here, there] = [await usual.publish(workload), await slow.publish(workload)];
  const load = ({ target, exchange }: typeof here, clients = CLIENTS) => drive(target, exchange, clients, seconds / 3);
  const rounds: [number, number][] = [];
  for (let turn = 0; turn <= ROUNDS; turn++) rounds.push([(await load(here)).perSecond, (await load(there)).perSecond]);
  const afterWarmUp = rounds.slice(1);
  const middle = (of: (pair: [number, number]) => number) => round(quantile(afterWarmUp.map(of), 0.5));
  return {
    workload: workload.title,
    'runs/s': middle(([quick]) => quick),
    'with 3 ms a sync': middle(([, held]) => held),
    share: middle(([quick, held]) => held / quick),
    target: 0.5,
    'p50 ms alone': round((await load(there, 1)).p50),
  };
}

/** Throughput on this disk, and on one that syncs as slowly as a cloud's. */
export async function measureSlowDisk(modelHost: string, seconds: number): Promise<void> {
  const { one, model } = workloads(modelHost) as Record<'one' | 'model', Workload>;
  const launcher = slowDisk();
  const [usual, slow] = [await startProduct(modelHost), await startProduct(modelHost, {}, launcher)];
  try {
    console.table([await compare(usual, slow, one, seconds), await compare(usual, slow, model, seconds)]);
  } finally {
    await Promise.all([usual.stop(), slow.stop()]);
  }
}
