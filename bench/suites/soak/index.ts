// npm run bench -- soak. BENCH_MINUTES sets its length, and BENCH_PACE multiplies its rates.
import { once } from 'node:events';
import { setInterval as every } from 'node:timers/promises';
import { Agent, setGlobalDispatcher, WebSocket } from 'undici';
import { atRate } from '@/bench/pace';
import { type Holdings, readTree } from '@/bench/processes';
import { startProduct } from '@/bench/product';
import { client } from '@/tests/support/client';
import { serveEmbeddings } from '../knowledge';
import { type Activities, documentsAndDrafts, interruptedRuns, plainRuns } from './runs';
import { channels, pages, serveTrickle } from './visitors';

const MINUTES = Number(process.env.BENCH_MINUTES ?? 15);
const PACE = Number(process.env.BENCH_PACE ?? 1);
const ROWS = 15;
const SAMPLES_A_ROW = 30;
/** By how much the last third may stand above the middle one. The first is for code to load and caches to fill. */
const ALLOWED = { 'tree MB': 0.05, 'live heap MB': 0.05, handles: 0.15, threads: 0.15 };

type Product = Awaited<ReturnType<typeof startProduct>>;
type Row = Record<keyof typeof ALLOWED, number>;

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const tenths = (value: number) => Number(value.toFixed(1));

/** What the main thread's heap holds after a full collection. It shows a leak long before resident memory does. */
async function liveHeapMb(product: Product): Promise<number> {
  const inspector = new WebSocket(/ws:\S+/.exec(product.output())?.[0] ?? '');
  async function ask(method: string) {
    inspector.send(JSON.stringify({ id: 1, method }));
    return JSON.parse((await once(inspector, 'message'))[0].data).result;
  }
  await once(inspector, 'open');
  await ask('HeapProfiler.collectGarbage');
  const { usedSize } = await ask('Runtime.getHeapUsage');
  inspector.close();
  return usedSize / 2 ** 20;
}

async function watch(product: Product): Promise<Row[]> {
  const rowMs = (MINUTES * 60_000) / ROWS;
  const rows: Row[] = [];
  let samples: Holdings[] = [];
  let cpuBefore = product.cpuMs();
  for await (const _ of every(rowMs / SAMPLES_A_ROW)) {
    if (samples.push(readTree(product.pid)) < SAMPLES_A_ROW) continue;
    const usual = (name: keyof Holdings) => tenths(mean(samples.map((sample) => sample[name])));
    const heap = tenths(await liveHeapMb(product));
    const row = { 'tree MB': usual('mb'), 'live heap MB': heap, handles: usual('handles'), threads: usual('threads') };
    const more = {
      processes: usual('processes'),
      '% of a core': tenths(((product.cpuMs() - cpuBefore) * 100) / rowMs),
    };
    const figures = Object.entries({ ...row, ...more }).map(([name, value]) => `${value} ${name}`);
    console.log(`Minute ${tenths((rows.push(row) * MINUTES) / ROWS)}: ${figures.join(', ')}`);
    if (rows.length === ROWS) break;
    [samples, cpuBefore] = [[], product.cpuMs()];
  }
  return rows;
}

function judge(rows: Row[]): boolean {
  const thirds = (Object.entries(ALLOWED) as [keyof Row, number][]).map(([name, allowed]) => {
    const third = (n: number) => mean(rows.slice((n * ROWS) / 3, ((n + 1) * ROWS) / 3).map((row) => row[name]));
    const [middle, last] = [tenths(third(1)), tenths(third(2))];
    const most = tenths(middle * (1 + allowed));
    return [name, { 'middle third': middle, 'last third': last, 'at most': most, flat: last <= most }] as const;
  });
  console.table(Object.fromEntries(thirds));
  return thirds.every(([, { flat }]) => flat);
}

export async function measureSoak(modelHost: string): Promise<void> {
  // Connections that the clients merely keep would hide those that the server fails to close.
  setGlobalDispatcher(new Agent({ keepAliveMaxTimeout: 4000 }));
  const [embeddingHost, trickleHost] = [await serveEmbeddings(), await serveTrickle()];
  const product = await startProduct([modelHost, embeddingHost, trickleHost].join(), {
    MILLRACE_PROXIES: '1',
    NODE_OPTIONS: '--inspect=127.0.0.1:0',
  });
  const done = new AbortController();
  try {
    const { origin } = product;
    const api = client(() => origin, { authorization: product.headers.authorization });
    const activities: Activities = {
      ...(await plainRuns(api, modelHost)),
      ...(await interruptedRuns(api)),
      ...(await documentsAndDrafts(api, embeddingHost)),
      ...(await channels(api, origin, trickleHost)),
      ...(await pages(api, origin, product.output())),
    };
    const tally: Record<string, { right: number; wrong: number }> = {};
    const busy = Object.entries(activities).map(([name, [perSecond, act]]) => {
      const count = { right: 0, wrong: 0 };
      tally[name] = count;
      return atRate(perSecond * PACE, done.signal, (n) =>
        act(n).then(
          () => count.right++,
          (error) => count.wrong++ === 0 && console.error(`${name}:`, error),
        ),
      );
    });
    const rows = await watch(product);
    done.abort();
    await Promise.all(busy);
    console.table(tally);
    const [isFlat, isRight] = [judge(rows), Object.values(tally).every(({ wrong }) => wrong === 0)];
    console.log(
      `${isFlat ? 'Flat' : 'NOT FLAT'}, and ${isRight ? 'every answer was right' : 'SOME ANSWERS WERE WRONG'}.`,
    );
    if (!isFlat || !isRight) process.exitCode = 1;
  } finally {
    done.abort();
    await product.stop();
  }
}
