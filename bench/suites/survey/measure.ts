import { execFile } from 'node:child_process';
import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { request } from 'undici';
import { parseJson } from '@/lib/json';
import { line } from '@/tests/support/flows';
import type { Trial } from './case';
import type { OutsideCall } from './outside';
import type { Stage } from './stage';

const CASE_MS = Number(process.env.BENCH_CASE_MS ?? 90);
const LEAST_REPETITIONS = 3;

export const execute = promisify(execFile);

let serial = 0;

/** The lower quartile of what `time` gives in this long. Other work on the machine only ever adds to a time. */
async function quartile(time: () => Promise<number>, forMs: number, least = LEAST_REPETITIONS): Promise<number> {
  const taken: number[] = [];
  for (const end = performance.now() + forMs; taken.length < least || performance.now() < end; )
    taken.push(await time());
  return taken.sort((a, b) => a - b)[taken.length >> 2] as number;
}

function timeOf(work: () => unknown, forMs = CASE_MS / 12): Promise<number> {
  return quartile(async () => {
    const began = performance.now();
    await work();
    return performance.now() - began;
  }, forMs);
}

/** What the least of each kind of work takes, in milliseconds. */
export async function measureUnits(stage: Stage) {
  const id = await stage.api.publish(line([]));
  const empty = () => stage.run(id, {});
  await timeOf(empty, 1500);
  const run = await timeOf(empty, 300);
  const call = await timeOf(() => stage.call('GET', '/me'), 300);
  const spawn = await timeOf(() => execute(process.execPath, ['--input-type=module', '-e', '']));
  return { run, call, sync: Math.max(run - call, 0), spawn };
}

async function replay(calls: OutsideCall[]): Promise<void> {
  for (const { origin, url, method, headers, text } of calls) {
    const { 'content-length': _, 'transfer-encoding': __, connection: ___, ...kept } = headers;
    const answer = await request(origin + url, { method, headers: kept, body: text || undefined });
    parseJson(await answer.body.text());
  }
}

/** Each body is written by one side and read by the other, and whatever is kept goes to a file once. */
function moving(exchanged: Stage['exchanged'], file: number | undefined): () => void {
  return () => {
    for (const body of exchanged.flat()) {
      const read = typeof body === 'string' ? Buffer.from(body).toString() : '';
      if (/^[[{]/.test(read)) JSON.stringify(parseJson(read));
    }
    if (file === undefined) return;
    for (const part of exchanged.flat()) writeSync(file, Buffer.from(part), undefined, undefined, 0);
    fdatasyncSync(file);
  };
}

/** The trial's time, and its floor: what its requests, syncs, bytes, outside calls and bare work take by themselves. */
export async function measure(trial: Trial, stage: Stage, units: Awaited<ReturnType<typeof measureUnits>>) {
  async function once(): Promise<number> {
    const n = ++serial;
    await trial.before?.(n);
    stage.exchanged.length = 0;
    stage.outside.takeCalls();
    const began = performance.now();
    const check = await trial.act(n);
    const ms = performance.now() - began;
    await check();
    return ms;
  }
  await quartile(once, CASE_MS, 1);
  const [cpuBefore, first] = [stage.product.cpuMs(), serial];
  const ms = await quartile(once, CASE_MS);
  const cpuMs = (stage.product.cpuMs() - cpuBefore) / (serial - first);

  const [exchanged, calls] = [stage.exchanged.splice(0), stage.outside.takeCalls()];
  const { syncs = 1 + calls.length, bare, spawns } = trial;
  const file = openSync(join(stage.folder, 'bytes'), 'w');
  const nothing = await timeOf(moving([['', '.']], file));
  const bytes = (await timeOf(moving(exchanged, syncs ? file : undefined))) - (syncs ? nothing : 0);
  closeSync(file);
  const parts = [
    spawns ? units.spawn : Math.max(exchanged.length, 1) * units.call,
    syncs * units.sync,
    Math.max(bytes, 0),
    calls.length > 0 ? await timeOf(() => replay(calls)) : 0,
    bare ? await timeOf(bare) : 0,
  ];
  return { ms, cpuMs, floor: parts.reduce((sum, part) => sum + part) };
}
