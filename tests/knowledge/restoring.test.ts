import { expect, it } from 'vitest';
import { doubtRuns } from '@/lib/operations/restored-runs';
import { describeOnBothDatabases } from '../support/database';
import { scenario } from '../support/scenario';
import { fakePinecone, KEY } from './fake-backends';
import { fakeEmbedder } from './fake-embedder';
import { newStore, numbered, upkeepDone } from './stores';

describeOnBothDatabases('a restored store', (fresh) => {
  it('finds what the original has since deleted from their backend, and leaves its namespace alone', async () => {
    const { app, api } = await scenario(fresh);
    await api.ok('PUT', '/credentials/BACKEND', { type: 'secret', value: KEY });
    const [store, backend] = [await newStore(api, (await fakeEmbedder()).config), await fakePinecone()];
    const documents = numbered(20);
    await store.insert(documents);
    await store.moveTo(backend.config);
    await upkeepDone(app);
    const [original] = backend.namespaces.values();
    for (const [id, { metadata }] of original) if (metadata.source === 's7') original.delete(id);

    await doubtRuns(app.server.platform.database.sql);
    await app.restart();
    const nearest = () => store.sources(documents[7].text, { keywordWeight: 0, topK: 1 });
    expect(await nearest()).toEqual(['s7']);
    await upkeepDone(app);
    expect([await nearest(), original.size, backend.size()]).toEqual([['s7'], 19, 39]);
  });
});
