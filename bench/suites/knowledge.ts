// npm run bench -- knowledge. BENCH_CHUNKS sets the size of the store, and BENCH_DATABASE_URL an empty PostgreSQL.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { DIMENSIONS, textOf, vectorOf } from '@/bench/corpus';
import { round } from '@/bench/load';
import { startProduct } from '@/bench/product';
import { Best } from '@/lib/knowledge/memory/arrays';
import { dot, toBytes } from '@/lib/knowledge/vector';
import type { Match } from '@/lib/nodes/knowledge/shapes';
import { node, withModel } from '@/tests/support/flows';

const CHUNKS = Number(process.env.BENCH_CHUNKS ?? 100_000);
const [PER_SOURCE, PER_RUN, QUERIES, JUDGED] = [20, 2000, 200, 40];
const percentile = (times: number[], share: number) =>
  round(times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)] ?? Number.NaN);
const shelfOf = (n: number) => Math.floor(n / PER_SOURCE) % 100;

export async function serveEmbeddings() {
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    const data = input.map((text, index) => ({
      index,
      embedding: toBytes(vectorOf(Number.parseInt(text, 10))).toString('base64'),
    }));
    response.end(JSON.stringify({ data, usage: { prompt_tokens: input.length } }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** By comparing every chunk in full precision: for each judged query, the best ten of all, and of one shelf. */
function trueNeighbours() {
  const queries = Array.from({ length: JUDGED }, (_, at) => ({
    vector: vectorOf(CHUNKS + at),
    all: new Best(10),
    shelf: new Best(10),
  }));
  for (let n = 0; n < CHUNKS; n++) {
    const vector = vectorOf(n);
    for (const query of queries) {
      const score = dot(vector, query.vector);
      query.all.offer(n, score);
      if (shelfOf(n) === 0) query.shelf.offer(n, score);
    }
  }
  return queries;
}

/** Asks for the server's health all through `work`, to see how long its main thread makes others wait. */
async function watching(origin: string, work: Promise<unknown>): Promise<string> {
  const times: number[] = [];
  for (const done = work.then(() => true); !(await Promise.race([done, sleep(20)])); ) {
    const began = performance.now();
    await (await fetch(`${origin}/api/health`)).text();
    times.push(performance.now() - began);
  }
  return `health answered in ${percentile(times, 0.5)} ms at the median and ${percentile(times, 0.99)} ms at p99`;
}

export async function measureKnowledge(): Promise<void> {
  const truth = trueNeighbours();
  const host = await serveEmbeddings();
  const model = { provider: 'generic-url', baseUrl: `http://${host}/v1`, model: 'instant' };
  const product = await startProduct(host, { DATABASE_URL: process.env.BENCH_DATABASE_URL ?? '' });

  async function publish(config: object) {
    const workflow = withModel(node('v', 'vector-store', { store: 'bench', ...config }), model);
    const { id } = await product.call<{ id: string }>('POST', '/workflows', workflow);
    await product.call('POST', `/workflows/${id}/publish`);
    return async (input: object) => {
      type Run = { output?: { matches: Match[] }; error: unknown };
      const { output, error } = await product.call<Run>('POST', `/workflows/${id}/runs?wait=300`, { input });
      if (!output) throw new Error(`A run gave no output: ${JSON.stringify(error)}`);
      return output.matches;
    };
  }

  async function time(config: object, judge?: 'all' | 'shelf') {
    const ask = await publish({ topK: 10, ...config });
    const times: number[] = [];
    let found = 0;
    for (let at = QUERIES + 20; at-- > 0; ) {
      const began = performance.now();
      const matches = await ask({ query: textOf(CHUNKS + at, 8) });
      if (at < QUERIES) times.push(performance.now() - began);
      const wanted = judge && truth[at]?.[judge].rows;
      found += matches.filter(({ text }) => wanted?.includes(Number.parseInt(text, 10))).length;
    }
    return {
      'p50 ms': percentile(times, 0.5),
      'p99 ms': percentile(times, 0.99),
      ...(judge && { 'recall@10': found / (10 * JUDGED) }),
    };
  }

  try {
    const insert = await publish({ operation: 'insert', documents: '{{ $json.documents }}' });
    const ask = await publish({});
    const before = product.memoryMb();
    async function ingest(): Promise<void> {
      for (let start = 0; start < CHUNKS; start += PER_RUN) {
        const numbers = Array.from({ length: Math.min(PER_RUN, CHUNKS - start) }, (_, at) => start + at);
        const documentOf = (n: number) => ({
          source: `file ${Math.floor(n / PER_SOURCE)}`,
          text: textOf(n),
          metadata: { shelf: shelfOf(n) },
        });
        await insert({ documents: numbers.map(documentOf) });
      }
      await ask({ query: textOf(CHUNKS, 8) });
    }
    const began = performance.now();
    const during = await watching(product.origin, ingest());
    const perSecond = CHUNKS / ((performance.now() - began) / 1000);
    console.log(
      `${CHUNKS} chunks of ${DIMENSIONS} dimensions became searchable at ${round(perSecond)} a second; ${during}.`,
    );

    // Otherwise the first queries' commits wait while the system writes out the ingestion's gigabyte.
    execFileSync('sync');
    console.table({
      vector: await time({}, 'all'),
      hybrid: await time({ keywordWeight: 0.5 }),
      keyword: await time({ keywordWeight: 1 }),
      'vector, filtered to 1%': await time({ filter: { shelf: 0 } }, 'shelf'),
      'vector, filtered to 50%': await time({ filter: { shelf: { $lt: 50 } } }),
    });
    console.log(`The server uses ${round(product.memoryMb() - before)} MB more than before the first insert.`);

    await product.restart();
    const [restarted, idle] = [performance.now(), product.memoryMb()];
    const loading = await watching(product.origin, ask({ query: textOf(CHUNKS, 8) }));
    const cost = `${round((performance.now() - restarted) / 1000)} s and ${round(product.memoryMb() - idle)} MB`;
    console.log(`After a restart, the first query built the index in ${cost}; ${loading}.`);
  } finally {
    await product.stop();
  }
}
