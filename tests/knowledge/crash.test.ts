import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { latch, outputOf } from '../support/scenario';
import { createWorkspace, ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { fakeEmbedder } from './fake-embedder';
import { inserting, numbered, storeAt } from './stores';

describeOnBothDatabases('a server that is killed during an insert', (fresh) => {
  it('shows the old source until the new one is whole, and pays for no finished batch twice', async () => {
    const settings = { ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', MILLRACE_LOG_LEVEL: 'info' };
    const server = new ServerProcess(settings, join(settings.MILLRACE_DATA_DIR, '../server.log'));
    onTestFinished(() => server.stop());
    const api = await createWorkspace(settings, () => server.url);
    await server.start();

    // The old source and three batches are answered. Each lane then has stored its last batch, and hangs on the next.
    const resumed = latch();
    const model = await fakeEmbedder({
      before: (_, count) => (count <= 4 ? undefined : count <= 7 ? latch() : resumed),
    });
    const id = await api.publish(inserting(model.config));
    outputOf(await api.run(id, { documents: [{ source: 'book', text: 'First edition' }] }));
    const texts = numbered(2000).map(({ text }) => text);
    const run = await api.begin(id, { documents: [{ source: 'book', text: texts }] });
    await until(() => model.calls.length === 7, 'three batches in flight');
    await server.stop('SIGKILL');
    await server.start();

    const store = storeAt(api, (await api.ok('GET', '/stores')).items[0].id);
    const found = () => store.texts(`edition ${texts[0]}`, { keywordWeight: 1, topK: 1 });
    expect(await found()).toEqual(['First edition']);
    resumed.open();
    expect(outputOf(await api.settled(run))).toMatchObject({ chunks: 2000, embedded: 2000 - 3 * 256 });
    expect(model.embedded.slice(1).sort()).toEqual(texts.toSorted());
    expect([await found(), (await store.view()).chunks]).toEqual([[texts[0]], 2000]);
  }, 90_000);
});
