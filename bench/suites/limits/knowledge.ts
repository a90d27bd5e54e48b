import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { LIMITS } from '@/lib/limits';
import { until } from '@/tests/support/until';
import { type Cases, clipped, filled, many, refused, repeat, text } from './case';
import { crowd, type Rig } from './rig';
import type { Handler } from './service';

const embed: Handler = ({ body }) => {
  const data = [JSON.parse(body.toString()).input].flat().map((_, index) => ({ index, embedding: [1, 0, 0, index] }));
  return { data, usage: { prompt_tokens: 1, total_tokens: 1 } };
};

async function newStore({ api, modelAt }: Rig) {
  const { id, name } = await api.ok('POST', '/stores', { name: randomUUID(), model: modelAt(embed) });
  const post = (to: string, body: unknown) => api.ok('POST', `/stores/${id}/${to}`, body);
  const idle = async () => (await api.ok('GET', `/stores/${id}/activity`)).unfinished === 0;
  return {
    name,
    post,
    insert: (texts: string[], metadata?: object) =>
      post('sources', { documents: [{ source: 'a', text: texts, metadata }] }),
    /** How many sources it holds once nothing is being read. */
    async settled(): Promise<number> {
      await until(idle, 'the ingestion', 300_000);
      return (await api.ok('GET', `/stores/${id}`)).sources;
    },
  };
}

/** How many pages a crawl stores of a site whose page `n` links to `linksOf(n)`. */
async function crawl(rig: Rig, linksOf: (page: number) => (number | string)[], options = {}): Promise<number> {
  const site = rig.serve(({ url }) => {
    const page = Number(url.searchParams.get('page'));
    return `<p>This is page ${page}.</p>${linksOf(page)
      .map((to) => `<a href="?page=${to}"></a>`)
      .join('')}`;
  });
  const store = await newStore(rig);
  await store.post('ingestions', { kind: 'site', url: `${site}/`, ...options });
  return store.settled();
}

export const knowledge: Cases = {
  storesPerWorkspace: filled(/at most 1000 stores/, (_, rig) => newStore(rig)),
  storesPerSearch: refused(/Stores: .*20/, async (size, rig) => {
    const stores = await Promise.all(many(size, () => newStore(rig)));
    for (const { insert } of stores.slice(0, LIMITS.storesPerSearch)) await insert(['word']);
    const { matches } = await rig.step('search', { stores: stores.map(({ name }) => name), query: 'word', topK: 200 });
    assert.equal(matches.length, size);
  }),
  chunksPerStore: { untried: 'Five million chunks take minutes, and gigabytes.' },
  chunksPerInsert: refused(/at most 100000 chunks/, async (size, rig) =>
    assert.equal((await (await newStore(rig)).insert(many(size, (n) => `Chunk ${n}`))).chunks, size),
  ),
  chunkCharacters: refused(/at most 100000 characters/, async (size, rig) =>
    (await newStore(rig)).insert([text(size)]),
  ),
  metadataBytes: refused(/at most 8 KiB/, async (size, rig) =>
    (await newStore(rig)).insert(['word'], { a: text(size) }),
  ),
  queryCharacters: refused(/1 to 10000 characters/, async (size, rig) => {
    const store = await newStore(rig);
    await store.insert(['word']);
    assert.equal((await store.post('query', { query: 'word '.repeat(size / 5) })).matches.length, 1);
  }),
  matches: refused(/topK: .*200/, async (topK, rig) => {
    const store = await newStore(rig);
    await store.insert(many(300, (n) => `word ${n}`));
    assert.equal((await store.post('query', { query: 'word', topK })).matches.length, topK);
  }),
  ingestionsPerStore: { untried: 'It takes ten thousand ingestions, each a run.' },
  ingestionsAtOnce: clipped(async (size, rig) => {
    const [store, callers] = [await newStore(rig), crowd(400)];
    const url = rig.serve(() => callers.join().then(() => '<p>A page</p>'));
    await repeat(size, (n) => store.post('ingestions', { kind: 'url', url: `${url}/${n}` }));
    assert.equal(await store.settled(), size);
    return callers.most;
  }),
  crawlPages: refused(
    /maxPages: .*2000/,
    async (maxPages, rig) =>
      assert.equal(await crawl(rig, (page) => many(20, (n) => page * 20 + n + 1), { maxPages }), maxPages),
    { waits: true },
  ),
  crawlDepth: refused(/maxDepth: .*10/, async (maxDepth, rig) =>
    assert.equal(await crawl(rig, (page) => [page + 1], { maxDepth }), maxDepth + 1),
  ),
  crawlMinutes: refused(/maxMinutes: .*360/, (maxMinutes, rig) => crawl(rig, () => [], { maxMinutes })),
  crawlLinks: { untried: 'A crawl ends at as many pages before the links that were left out would show.' },
  textsPerStep: refused(/Texts.*1,000/, async (size, { ask }) =>
    ask(
      'ai-embeddings',
      { texts: '{{ $json }}' },
      embed,
      many(size, (n) => `Text ${n}`),
    ),
  ),
};
