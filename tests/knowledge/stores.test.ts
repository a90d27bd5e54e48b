import { expect, it, onTestFinished } from 'vitest';
import { openPlatform } from '@/lib/platform';
import { createOutbound } from '@/lib/platform/outbound';
import { createServices } from '@/lib/services';
import { refusal } from '../api/suite';
import { until } from '../support/app';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { scenario } from '../support/scenario';
import { fakeEmbedder } from './fake-embedder';
import { newStore, numbered, rowsOf, upkeepDone, word } from './stores';

async function open(fresh, settings?) {
  const [given, model] = [await scenario(fresh, settings), await fakeEmbedder()];
  return { ...given, model, store: await newStore(given.api, model.config, 'docs') };
}

/** The same installation as another process has it: its own connections, index and upkeep. */
async function secondProcess(env, workspaceId) {
  const platform = await openPlatform(env);
  const [services, outbound] = [createServices(platform), createOutbound(platform.settings)];
  const stop = services.keepUpStores();
  onTestFinished(() => stop().then(outbound.close).then(platform.close));
  const { stores } = services.workspace(workspaceId).knowledge;
  return {
    insert: (id, documents) => stores.insert(id, documents, outbound),
    query: (id, query, keywordWeight) => stores.query(id, { query, topK: 200, keywordWeight }, outbound),
  };
}

const edition = (n) => [
  { source: 'book', text: Array.from({ length: 30 }, (_, at) => `page ${word(at)} ${n}`), metadata: { n } },
];

describeOnBothDatabases('a store', (fresh) => {
  it('pays only for new text, and keeps the ids of passages that stay', async () => {
    const { store, api, model } = await open(fresh);
    const terms = (fee) => [
      { source: 'terms', page: 2, text: ['Pay monthly', `The fee is ${fee}`, ' ', 'Pay monthly'] },
    ];
    expect(await store.insert(terms(10))).toEqual({ sources: 1, unchanged: 0, chunks: 3, embedded: 2, skipped: 1 });
    const [monthly, again, fee] = await store.query('pay monthly fee', { keywordWeight: 1 });
    expect(await store.insert(terms(10))).toMatchObject({ unchanged: 1, embedded: 0 });
    expect(await store.insert([...terms(12), { source: 'copy', text: 'Pay monthly' }])).toMatchObject({ embedded: 1 });
    expect(model.embedded).toEqual(['Pay monthly', 'The fee is 10', 'The fee is 12']);

    expect(await api.ok('GET', `/chunks/${monthly.id}`)).toMatchObject({
      source: 'terms',
      page: 2,
      position: 0,
      text: 'Pay monthly',
    });
    expect(await api.ok('GET', `/chunks/${again.id}`)).toMatchObject({ position: 2 });
    expect(await api.request('GET', `/chunks/${fee.id}`)).toMatchObject(refusal(404, 'NOT_FOUND'));
    expect(await store.view()).toMatchObject({ sources: 2, chunks: 4, dimensions: 64 });
    expect(await api.ok('GET', '/usage')).toMatchObject({ totalTokens: 11 + 13 + 13 });
  });

  it('scores by BM25 over its own live chunks, whatever it or another store has held', async () => {
    const { store, api, model } = await open(fresh);
    await (await newStore(api, model.config)).insert(numbered(20, () => ({ text: 'wings' })));
    await store.insert([
      { source: 'a', text: 'wing wing wing' },
      { source: 'z', text: 'wing' },
    ]);
    await store.query('wing');
    await store.remove('z');
    await store.insert([
      { source: 'a', text: 'Wings, winged flight' },
      { source: 'b', text: 'wing' },
      { source: 'c', text: 'flights of fancy geese' },
      { source: 'd', text: 'flight' },
    ]);
    const term = (holders, count, length) =>
      (Math.log(1 + (4.5 - holders) / (holders + 0.5)) * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / 2.25));
    const expected = { a: term(2, 2, 3) + term(3, 1, 3), b: term(2, 1, 1), d: term(3, 1, 1), c: term(3, 1, 4) };
    const matches = await store.query('What of the wing in flight?', { keywordWeight: 1 });
    expect(matches.map(({ source, score }) => [source, score])).toEqual(
      Object.entries(expected).map(([source, score]) => [source, expect.closeTo(score / expected.a, 5)]),
    );
  });

  it('shows exactly one whole edition while two processes replace a source and query it', async () => {
    const { store, env, api, app } = await open(fresh);
    const other = await secondProcess(env, api.id);
    await store.insert(edition(0));
    let writing = true;
    const watching = [() => store.query('page', { topK: 200 }), () => other.query(store.id, 'page', 1)].map(
      async (ask) => {
        while (writing) {
          const matches = await ask();
          expect([matches.length, new Set(matches.map(({ metadata }) => metadata.n)).size]).toEqual([30, 1]);
          await new Promise(setImmediate);
        }
      },
    );
    for (let n = 1; n < 20; n += 3)
      await Promise.all([
        store.insert(edition(n)),
        other.insert(store.id, edition(n + 1)),
        store.insert(edition(n + 2)),
      ]);
    writing = false;
    await Promise.all(watching);

    await other.insert(store.id, edition(98));
    expect((await store.query('page'))[0].metadata).toEqual({ n: 98 });
    await store.insert(edition(99));
    expect((await other.query(store.id, 'page', 0))[0].metadata).toEqual({ n: 99 });
    await upkeepDone(app);
    expect(await rowsOf(app, 'SELECT 1 FROM "KnowledgeChunk"')).toHaveLength(30);
  });

  it('is right in a process that slept through removals which have since left the log', async () => {
    const { store, env, api, app } = await open(fresh);
    const other = await secondProcess(env, api.id);
    await store.insert(edition(0));
    await other.query(store.id, 'page', 1);
    await store.insert(edition(1));
    await upkeepDone(app);
    const { sql } = app.server.platform.database;
    await sql.transact([
      { sql: `UPDATE "KnowledgeEdition" SET "expiresAt" = ? WHERE "state" = 'gone'`, params: [new Date(0)] },
    ]);
    await app.restart();
    await until(async () => (await rowsOf(app, 'SELECT 1 FROM "KnowledgeEdition"')).length === 1, 'the expiry');
    expect((await other.query(store.id, 'page', 1)).map(({ metadata }) => metadata.n)).toEqual(Array(30).fill(1));
  });

  it('is browsed by source and by chunk, whatever their text', async () => {
    const { store, api } = await open(fresh);
    const odd = { source: 'a\u0000?', text: ['one\u0000', 'two\ud800', 'three'], metadata: { 'k\u0000': 'v\ud800' } };
    await store.insert([{ source: 'c', text: 'x' }, odd, { source: 'b', text: 'x' }]);
    const first = await api.ok('GET', `${store.path}/sources?limit=2`);
    expect(first.items).toMatchObject([{ name: 'a\uFFFD?', chunks: 3 }, { name: 'b' }]);
    expect(await api.ok('GET', `${store.path}/sources?after=${first.next}`)).toMatchObject({
      items: [{ name: 'c' }],
      next: null,
    });
    const path = `/sources/${first.items[0].id}`;
    expect(await api.ok('GET', `${path}/chunks?limit=1&after=0`)).toMatchObject({
      items: [{ text: 'two\uFFFD', metadata: { 'k\uFFFD': 'v\uFFFD' } }],
      next: '1',
    });

    await api.ok('DELETE', store.path);
    expect(await api.request('GET', path)).toMatchObject(refusal(404, 'NOT_FOUND'));
    expect(await (await newStore(api, { model: 'other' }, 'docs')).query('one')).toEqual([]);
  });
});

describeOnSqlite('a store', (fresh) => {
  it('finds words in any script, with or without their accents', async () => {
    const { store } = await open(fresh);
    const texts = {
      zh: '明天北京下雨',
      ja: '東京タワーの高さ',
      th: 'วันนี้อากาศดี',
      fr: 'Un café crème',
      ru: 'Привет, МИР',
      hi: 'नमस्ते दुनिया',
      id: 'ERR_4031-b',
    };
    await store.insert(Object.entries(texts).map(([source, text]) => ({ source, text })));
    for (const [query, source] of Object.entries({
      北京: 'zh',
      雨: 'zh',
      ﾀﾜｰ: 'ja',
      อากาศ: 'th',
      CAFE: 'fr',
      мир: 'ru',
      दुनिया: 'hi',
      4031: 'id',
    })) {
      expect((await store.sources(query, { keywordWeight: 1 }))[0], query).toBe(source);
    }
  });

  it('refuses what it cannot hold or answer, and says where the fault is', async () => {
    const { store, api, model } = await open(fresh);
    for (const [path, body, message] of [
      ['sources', { documents: [{ text: 'a' }] }, /documents\[0\]\.source/],
      ['sources', { documents: [{ source: 'a', text: 'a', metadata: { deep: { er: 1 } } }] }, /metadata\.deep/],
      ['sources', { documents: [{ source: 'a', text: 'a', metadata: { page: 1 } }] }, /beside the metadata/],
      ['sources', { documents: [{ source: 'a', text: 'a'.repeat(100_001) }] }, /Split it/],
      ['query', { query: ' ' }, /has none/],
      ['query', { query: 'a', filter: { n: { $like: 1 } } }, /filter\.n/],
    ]) {
      const answer = await api.request('POST', `${store.path}/${path}`, body);
      expect(answer).toMatchObject(refusal(400, 'INVALID_REQUEST', { message: expect.stringMatching(message) }));
    }
    expect(await api.request('POST', '/stores', { name: 'docs', model: model.config })).toMatchObject(
      refusal(409, 'NAME_TAKEN'),
    );
    const keyed = await api.request('POST', '/stores', { name: 'b', model: { ...model.config, apiKey: 'sk-literal' } });
    expect(keyed).toMatchObject(refusal(422, 'CHECKS_FAILED', { problems: [{ code: 'LITERAL_SECRET' }] }));
  });

  it('shares a bounded memory with all others, and refuses to outgrow it before that is paid for', async () => {
    const { app, api, model, store } = await open(fresh, { MILLRACE_INDEX_MEMORY_MB: '1' });
    const documents = numbered(1200);
    const stores = [store, await newStore(await app.workspace(), model.config), await newStore(api, model.config)];
    for (const one of stores) {
      await one.insert(documents);
      await one.query('first');
    }
    for (const one of stores) expect((await one.sources(documents[9].text))[0]).toBe('s9');

    const paid = model.embedded.length;
    const answer = await api.request('POST', `${store.path}/sources`, { documents: numbered(3000) });
    expect(answer).toMatchObject(
      refusal(413, 'STORE_TOO_LARGE', { message: expect.stringContaining('MILLRACE_INDEX_MEMORY_MB') }),
    );
    expect(model.embedded).toHaveLength(paid);
  });
});
