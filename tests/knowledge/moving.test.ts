import { expect, it } from 'vitest';
import { refusal } from '../api/suite';
import { until } from '../support/app';
import { describeOnBothDatabases, describeOnPostgresql, describeOnSqlite } from '../support/database';
import { latch, scenario } from '../support/scenario';
import { fakeHttpBackend, fakePinecone, KEY } from './fake-backends';
import { fakeEmbedder } from './fake-embedder';
import { newStore, numbered, rowsOf, upkeepDone } from './stores';

async function filled(fresh, documents, { settings, dimensions } = {}) {
  const { app, api } = await scenario(fresh, settings);
  const model = await fakeEmbedder({ dimensions });
  await api.ok('PUT', '/credentials/BACKEND', { type: 'secret', value: KEY });
  const store = await newStore(api, model.config);
  await store.insert(documents);
  return { app, api, model, store };
}

const upserts = ({ calls }) => calls.filter(({ url }) => url.endsWith('/upsert'));
const nearest = async (store, text) => (await store.texts(text, { keywordWeight: 0, topK: 1 }))[0];

describeOnBothDatabases('moving a store', (fresh) => {
  it('shows its progress, keeps answering, takes writes meanwhile, and goes on after a restart', async () => {
    const texts = numbered(1000).map(({ text }) => text);
    const { app, api, store, model } = await filled(fresh, [
      { source: 'old', text: 'Soon gone' },
      { source: 'book', text: texts },
    ]);
    const backend = await fakePinecone();
    const held = latch();
    backend.hooks.before = () => (upserts(backend).length === 4 ? held : undefined);
    await api.ok('PUT', `${store.path}/backend`, backend.config);
    await until(() => upserts(backend).length === 4, 'the fourth page');
    expect(await store.view()).toMatchObject({
      backend: { type: 'embedded' },
      move: { moved: 513, total: 1001, error: null },
    });

    await store.insert([{ source: 'new', text: 'Written meanwhile' }]);
    await store.remove('old');
    expect([await nearest(store, texts[900]), await nearest(store, 'meanwhile')]).toEqual([
      texts[900],
      'Written meanwhile',
    ]);

    await app.stop();
    backend.hooks.before = () => undefined;
    await app.restart();
    await store.moved();
    await upkeepDone(app);
    expect([backend.size(), upserts(backend).length]).toEqual([1001, 7]);
    expect([await nearest(store, texts[900]), await nearest(store, 'meanwhile')]).toEqual([
      texts[900],
      'Written meanwhile',
    ]);
    expect(model.embedded).toHaveLength(1002 + 4);
    expect([...backend.namespaces.keys()]).toEqual([expect.stringContaining(`${api.id}-${store.id}`)]);
  });

  it('answers a query that was at the old backend when that was emptied', async () => {
    const documents = numbered(20);
    const { app, store } = await filled(fresh, documents);
    const [from, to, held] = [await fakeHttpBackend(), await fakePinecone(), latch()];
    await store.moveTo(from.config);
    from.hooks.before = (path) => (path === '/query' ? held : undefined);
    const asked = nearest(store, documents[7].text);
    await until(() => from.calls.at(-1).url === '/query', 'the query');
    await store.moveTo(to.config);
    await upkeepDone(app);
    held.open();
    expect([from.size(), await asked]).toEqual([0, documents[7].text]);
  });
});

describeOnSqlite('a store and its backend', (fresh) => {
  it('sees past a backend whose writes have yet to show', async () => {
    const stale = Array.from({ length: 400 }, (_, n) => `The fee is ten ${n}`);
    const { store, app } = await filled(fresh, [
      { source: 'terms', text: stale },
      { source: 'far', text: 'Opening hours' },
    ]);
    const backend = await fakePinecone();
    await store.moveTo({ ...backend.config, settleSeconds: 1 });
    backend.hooks.lagging = true;
    await store.insert([{ source: 'terms', text: 'The fee is twelve' }]);
    await upkeepDone(app);
    expect(await store.texts('The fee is ten', { keywordWeight: 0 })).toEqual(['The fee is twelve', 'Opening hours']);
  });

  it('loses no write while the backend refuses them, says why, and can leave it', async () => {
    const { store, api } = await filled(fresh, numbered(5));
    const backend = await fakeHttpBackend();
    await store.moveTo(backend.config);
    backend.hooks.before = (path) => (path === '/upsert' ? 503 : undefined);
    await store.insert([{ source: 'new', text: 'Kept all the same' }]);
    expect(await until(async () => (await store.view()).backendError, 'the error')).toMatch(
      /answered 503.*for \[secret\]/,
    );
    expect(await nearest(store, 'kept')).toBe('Kept all the same');

    backend.hooks.before = () => 503;
    const failed = await api.request('POST', `${store.path}/query`, { query: 'kept' });
    expect(failed).toMatchObject(refusal(422, 'CHECKS_FAILED', { problems: [{ code: 'BACKEND_ERROR' }] }));
    await store.moveTo({ type: 'embedded' });
    expect(await nearest(store, 'kept')).toBe('Kept all the same');
  });

  it('says that its backend has lost its vectors, also after a later write, and can fill it anew', async () => {
    const documents = numbered(20);
    const { app, api, store } = await filled(fresh, documents);
    const backend = await fakePinecone();
    await store.moveTo(backend.config);
    backend.namespaces.clear();
    await store.insert([{ source: 'new', text: 'Written afterwards' }]);
    await upkeepDone(app);
    const { body } = await api.request('POST', `${store.path}/query`, { query: documents[7].text, keywordWeight: 0 });
    expect(body.error?.message).toMatch(/has lost/);
    await store.moveTo(backend.config);
    expect(await nearest(store, documents[7].text)).toBe(documents[7].text);
  });

  it('stays where it is when the backend will not do', async () => {
    const { store, api } = await filled(fresh, numbered(2), { dimensions: 32 });
    const { config } = await fakePinecone();
    await api.ok('PUT', '/credentials/WRONG', { type: 'secret', value: 'not-the-key' });
    for (const [backend, message] of [
      [config, /of 64 dimensions.* of 32/],
      [{ ...config, apiKey: '${credential.WRONG}' }, /401\. Check the API key/],
      [{ ...config, apiKey: '${credential.ABSENT}' }, /ABSENT/],
      [{ ...config, apiKey: KEY }, /under Credentials/],
      [{ type: 'pgvector' }, /PostgreSQL/],
    ]) {
      const { body } = await api.request('PUT', `${store.path}/backend`, backend);
      expect(body.error.message).toMatch(message);
      expect(body.error.message).not.toContain('not-the-key');
    }
    expect(await store.view()).toMatchObject({ backend: { type: 'embedded' }, move: null });
  });

  it('reaches a backend only through the address guard', async () => {
    const { store, api } = await filled(fresh, [], { settings: { MILLRACE_ALLOW_HOSTS: '' } });
    for (const backend of [await fakePinecone(), await fakeHttpBackend()]) {
      const { body } = await api.request('PUT', `${store.path}/backend`, backend.config);
      expect([body.error.message, backend.calls]).toEqual([expect.stringContaining('MILLRACE_ALLOW_HOSTS'), []]);
    }
  });

  it('keeps each request within what Pinecone takes', async () => {
    const metadata = { note: 'é'.repeat(4000) };
    const { store } = await filled(
      fresh,
      numbered(256, () => ({ metadata })),
    );
    const backend = await fakePinecone();
    await store.moveTo(backend.config);
    expect([backend.size(), upserts(backend).length, backend.faults]).toEqual([256, 2, []]);
  });
});

describeOnPostgresql('a store on pgvector', (fresh) => {
  it('does not begin a lost table again with only the next write', async () => {
    const documents = numbered(20);
    const { app, store } = await filled(fresh, documents);
    await store.moveTo({ type: 'pgvector' });
    await upkeepDone(app);
    await rowsOf(app, 'DROP SCHEMA millrace_vectors CASCADE');
    await rowsOf(app, 'CREATE SCHEMA millrace_vectors');
    await store.insert([{ source: 'new', text: 'Written afterwards' }]);
    expect(await until(async () => (await store.view()).backendError, 'the error')).toMatch(/table is missing/);
    await store.moveTo({ type: 'pgvector' });
    expect(await nearest(store, documents[7].text)).toBe(documents[7].text);
  });
});
