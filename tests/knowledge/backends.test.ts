import { describe, expect, it, onTestFinished } from 'vitest';
import { dot, normalise } from '@/lib/knowledge/vector';
import { useApp } from '../api/suite';
import { describeOnPostgresql, describeOnSqlite } from '../support/database';
import { fakeHttpBackend, fakePinecone, KEY } from './fake-backends';
import { fakeEmbedder, vectorFor } from './fake-embedder';
import { newStore, numbered, rowsOf, upkeepDone, word } from './stores';

const BACKENDS = {
  embedded: async () => ({ config: { type: 'embedded' } }),
  pgvector: async (app) => ({
    config: { type: 'pgvector' },
    async size() {
      const [table] = await rowsOf(app, `SELECT tablename FROM pg_tables WHERE schemaname = 'millrace_vectors'`);
      return table ? (await rowsOf(app, `SELECT 1 FROM millrace_vectors."${table.tablename}"`)).length : 0;
    },
  }),
  pinecone: fakePinecone,
  http: fakeHttpBackend,
};

const cosine = (a, b) => dot(normalise(vectorFor(a)), normalise(vectorFor(b)));
const trueScores = (documents, query) =>
  documents
    .map(({ text }) => cosine(text, query))
    .sort((a, b) => b - a)
    .slice(0, 10)
    .map((score) => expect.closeTo(score, 5));

const behaves = (names) => (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  describe.each(names)('on %s', (name) => {
    async function open(documents) {
      const { app, api } = suite;
      const [backend, model] = [await BACKENDS[name](app), await fakeEmbedder()];
      await api.ok('PUT', '/credentials/BACKEND', { type: 'secret', value: KEY });
      const store = await newStore(api, model.config);
      await store.insert(documents);
      await store.moveTo(backend.config);
      onTestFinished(async () => {
        await api.ok('DELETE', store.path);
        await upkeepDone(app);
        expect(await rowsOf(app, 'SELECT 1 FROM "KnowledgeChunk" UNION SELECT 1 FROM "KnowledgeStore"')).toEqual([]);
        expect([(await backend.size?.()) ?? 0, backend.faults ?? []]).toEqual([0, []]);
      });
      return { store, backend, model };
    }

    it('gives the true nearest chunks, with exact scores, and embeds nothing again', async () => {
      const documents = numbered(700);
      const { store, backend, model } = await open(documents);
      expect(await store.view()).toMatchObject({ backend: { type: name }, chunks: 700, backendError: null });
      expect([model.embedded.length, (await backend.size?.()) ?? 700]).toEqual([700, 700]);
      for (const query of [documents[3].text, `${word(650)} ${word(1e6)}`]) {
        const matches = await store.query(query, { topK: 10, keywordWeight: 0 });
        expect(matches.map(({ score }) => score)).toEqual(trueScores(documents, query));
      }
    });

    it('finds the nearest among what a filter leaves, however far they are', async () => {
      const documents = numbered(700, (n) => ({
        page: n % 50,
        metadata: {
          n,
          team: n % 100 === 0 ? `"o'dd" \\ ?` : 'usual',
          tags: [`t${n % 3}`, 'all'],
          open: n % 2 === 0,
          rare: n > 5 ? null : 1,
        },
      }));
      const { store } = await open(documents);
      const query = documents[1].text;
      for (const [filter, meets] of [
        [{ team: `"o'dd" \\ ?` }, (n) => n % 100 === 0],
        [{ team: { $ne: 'usual' } }, (n) => n % 100 === 0],
        [{ tags: 't2', open: true }, (n) => n % 6 === 2],
        [{ tags: { $nin: ['t0', 't1'] }, open: { $ne: true } }, (n) => n % 6 === 5],
        [{ n: { $gt: 600, $lte: 604.5 } }, (n) => n > 600 && n < 605],
        [{ rare: { $ne: 1 } }, (n) => n > 5],
        [{ page: [7, 8], n: { $lt: 1e21, $gte: -1e-7 } }, (n) => n % 50 === 7 || n % 50 === 8],
        [{ source: ['s9', 's10'] }, (n) => n === 9 || n === 10],
        [{ n: '5' }, () => false],
        [{ constructor: { $gte: 0 } }, () => false],
      ]) {
        const matches = await store.query(query, { topK: 10, keywordWeight: 0, filter });
        const left = documents.filter((_, n) => meets(n));
        expect(
          matches.map(({ score }) => score),
          JSON.stringify(filter),
        ).toEqual(trueScores(left, query));
        const hybrid = await store.query(query, { topK: 10, keywordWeight: 0.5, filter });
        expect(hybrid.filter(({ metadata }) => !meets(metadata.n))).toEqual([]);
      }
    });

    it('shows each write to the very next query, and passes it on', async () => {
      const { store, backend } = await open([
        { source: 'terms', text: ['The fee is ten', 'Pay monthly'] },
        ...numbered(3),
      ]);
      await store.insert([{ source: 'terms', text: 'The fee is twelve' }]);
      expect(await store.texts('fee', { keywordWeight: 0, filter: { source: 'terms' } })).toEqual([
        'The fee is twelve',
      ]);
      await store.remove('s1');
      expect((await store.sources('fee', { keywordWeight: 0 })).sort()).toEqual(['s0', 's2', 'terms']);
      await upkeepDone(suite.app);
      expect((await backend.size?.()) ?? 3).toBe(3);
      expect(await store.texts('fee twelve', { keywordWeight: 0, topK: 1 })).toEqual(['The fee is twelve']);
    });

    it('lets either side of a hybrid search bring a hit, and moves back', async () => {
      const near = Array.from({ length: 200 }, (_, n) => ({ source: `p${n}`, text: `Steel bolt ${1000 + n}` }));
      const { store, backend } = await open([...near, { source: 'wanted', text: 'Zinc plated fastener 88213' }]);
      const hybrid = () => store.sources('steel bolt 88213', { topK: 2, keywordWeight: 0.6 });
      expect(await hybrid()).toEqual(['wanted', expect.stringMatching(/^p/)]);
      await store.moveTo({ type: 'embedded' });
      await upkeepDone(suite.app);
      expect([(await hybrid())[0], (await backend.size?.()) ?? 0]).toEqual(['wanted', 0]);
    });
  });
};

describeOnSqlite('a backend', behaves(['embedded', 'pinecone', 'http']));
describeOnPostgresql('a backend', behaves(['embedded', 'pgvector', 'http']));
