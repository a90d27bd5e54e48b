import { randomUUID } from 'node:crypto';
import { until } from '../support/app';
import { node, withModel } from '../support/flows';
import { fakeEmbedder } from './fake-embedder';

/** A store, as the REST API has it. */
export function storeAt(api, id: string) {
  const path = `/stores/${id}`;
  const store = {
    id,
    path,
    view: () => api.ok('GET', path),
    insert: (documents) => api.ok('POST', `${path}/sources`, { documents }),
    query: async (query, options = {}) => (await api.ok('POST', `${path}/query`, { query, ...options })).matches,
    sources: async (query, options = {}) => (await store.query(query, options)).map(({ source }) => source),
    texts: async (query, options = {}) => (await store.query(query, options)).map(({ text }) => text),
    async remove(name) {
      const { items } = await api.ok('GET', `${path}/sources?name=${encodeURIComponent(name)}`);
      await api.ok('DELETE', `/sources/${items[0].id}`);
    },
    moved: () => until(async () => (await store.view()).move === null, 'the move'),
    async moveTo(backend) {
      await api.ok('PUT', `${path}/backend`, backend);
      await store.moved();
    },
  };
  return store;
}

export const newStore = async (api, model, name = randomUUID()) =>
  storeAt(api, (await api.ok('POST', '/stores', { name, model })).id);

export async function storeWithOneChunk(api) {
  const store = await newStore(api, (await fakeEmbedder()).config);
  await store.insert([{ source: 'note', text: 'Hello' }]);
  return api.ok('GET', `/chunks/${(await store.query('Hello'))[0].id}`);
}

export const storeNode = (model, config, options?) =>
  withModel(node('v', 'vector-store', { store: 'docs', ...config }), model, options);
export const inserting = (model, config = {}) =>
  storeNode(model, { operation: 'insert', documents: '{{ $json.documents }}', ...config });

/** A word of letters only, and another for each number. */
export const word = (n: number) => `w${String(n).replace(/\d/g, (digit) => 'bcdfghjklm'[digit])}o`;

/** Texts that share some words, and that each have one of their own. */
export const numbered = (count: number, more = (_: number) => ({})) =>
  Array.from({ length: count }, (_, n) => ({
    source: `s${n}`,
    text: `${word(n)} ${word(1e6 + (n % 7))} ${word(2e6 + (n % 31))}`,
    ...more(n),
  }));

export const rowsOf = (app, sql) => app.server.platform.database.sql.query(sql, []);

export const upkeepDone = (app) =>
  until(
    async () => (await rowsOf(app, 'SELECT 1 FROM "KnowledgeStore" WHERE "dueAt" IS NOT NULL')).length === 0,
    'upkeep',
  );
