// npm run bench -- neighbours [flood ...]. One workspace floods the server, from a process of its own, and another's
// one-step runs are timed. They are sent on a timetable and timed from when they were due, so a stall counts in full.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { checkRun, drive, load, round, type Target } from '@/bench/load';
import { atRate } from '@/bench/pace';
import { startProduct } from '@/bench/product';
import { type Workload, workloads } from '@/bench/workloads';
import { client } from '@/tests/support/client';
import { createWorkspace } from '@/tests/support/server-process';
import { type Flood, floods } from './floods';

const PROBES_A_SECOND = 200;
const TARGET_MS = 50;
const WARM_UP_MS = 1000;
/** Of each flood's clients, when all flood at once. */
const SHARE_TOGETHER = 1 / 4;
const COMPUTING = ['loops', 'long-loops', 'pdf', 'sheets', 'html', 'code'];

type Order = (Target & { name: string; clients: number })[];

const runsOf = (workflowId: string) => `/api/v1/workflows/${workflowId}/runs?wait=300`;

/** The flooding process. It says when it has begun, goes on until its input ends, and prints how many runs it made. */
async function flood(order: Order): Promise<void> {
  const stop = new AbortController();
  process.stdin.on('end', () => stop.abort()).resume();
  const all = order.map(async ({ name, clients, ...target }) => {
    const { input, output } = (floods[name] as Flood).exchange();
    const [body, wanted] = [JSON.stringify({ input }), `"output":${JSON.stringify(output)},`];
    function check(text: string): void {
      if (!text.startsWith(wanted, text.indexOf('"output":'))) throw new Error(`${name} gave ${text.slice(0, 500)}`);
    }
    return (await drive(target, () => ({ body, check }), clients, stop.signal)).runs;
  });
  console.log();
  console.log((await Promise.all(all)).reduce((sum, runs) => sum + runs, 0));
}

async function probe({ origin, path, headers }: Target, workload: Workload, seconds: number, pool: Pool) {
  const times: number[] = [];
  await atRate(PROBES_A_SECOND, AbortSignal.timeout(seconds * 1000), async (n, dueAt) => {
    const sentAt = Math.min(dueAt, performance.now());
    const body = JSON.stringify({ input: workload.input(n) });
    const text = await (await pool.request({ origin, method: 'POST', path, headers, body })).body.text();
    times.push(performance.now() - sentAt);
    checkRun(workload, n, text);
  });
  times.sort((a, b) => a - b);
  const at = (share: number) => times[Math.floor((times.length - 1) * share)] ?? Number.NaN;
  const shown = (share: number) => at(share).toFixed(1).padStart(6);
  return `${at(0.99) < TARGET_MS ? 'met   ' : 'MISSED'}  p50 ${shown(0.5)}  p99 ${shown(0.99)}  max ${shown(1)}`;
}

async function during(title: string, order: Order, measure: () => Promise<string>): Promise<string> {
  const child = spawn(process.execPath, [process.argv[1] as string, 'neighbours'], {
    env: { ...process.env, BENCH_FLOOD: JSON.stringify(order) },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await once(child.stdout, 'readable');
  const began = performance.now();
  await sleep(WARM_UP_MS);
  const figures = await measure().finally(() => child.stdin.end());
  const runs = Number(await json(child.stdout));
  const clients = order.reduce((sum, { clients }) => sum + clients, 0);
  const perSecond = round((runs * 1000) / (performance.now() - began));
  return `${figures}  ${title} (${clients} clients, ${perSecond} runs a second)`;
}

export async function measureNeighbours(models: string, names: string[], seconds: number): Promise<void> {
  if (process.env.BENCH_FLOOD) return flood(JSON.parse(process.env.BENCH_FLOOD));
  const isWanted = (name: string) => names.length === 0 || names.includes(name);
  const product = await startProduct(models);
  const { origin, headers } = product;
  const pool = new Pool(origin);
  try {
    const loud = client(() => origin, { authorization: headers.authorization });
    const quiet = await createWorkspace(product.settings, () => origin);
    const oneStep = workloads('').one as Workload;
    const target = { origin, headers: quiet.headers, path: runsOf(await quiet.publish(oneStep.workflow)) };
    const order: Order = [];
    for (const [name, { clients, file, workflow }] of Object.entries(floods)) {
      if (!isWanted(name) && !isWanted('all')) continue;
      const uploaded = file && (await loud.upload(file[0], Buffer.from(await file[1]())));
      order.push({
        name,
        clients,
        origin,
        headers,
        path: runsOf(await loud.publish(workflow(uploaded?.id, `http://${models}/echo`))),
      });
    }

    const timed = (length: number) => () => probe(target, oneStep, length, pool);
    await load(target, oneStep, 1, WARM_UP_MS / 1000);
    console.log(`One-step runs at ${PROBES_A_SECOND} a second, whose p99 must stay under ${TARGET_MS} ms.`);
    console.log(`${await timed(seconds / 3)()}  With no flood`);
    for (const one of order.filter(({ name }) => isWanted(name)))
      console.log(await during((floods[one.name] as Flood).title, [one], timed(seconds)));
    const together = order.map((one) => ({ ...one, clients: Math.ceil(one.clients * SHARE_TOGETHER) }));
    if (!isWanted('all')) return;
    const computing = together.filter(({ name }) => COMPUTING.includes(name));
    console.log(await during('Loops, parsing and code at once', computing, timed(seconds * 2)));
    console.log(await during('All at once', together, timed(seconds * 2)));
  } finally {
    await pool.close();
    await product.stop();
  }
}
