import { expect, it, onTestFinished, vi } from 'vitest';
import { Shelf } from '@/lib/knowledge/memory/shelf';
import { until } from '../support/app';
import { describeOnSqlite } from '../support/database';
import { scenario } from '../support/scenario';
import { fakeEmbedder } from './fake-embedder';
import { newStore, numbered, upkeepDone } from './stores';

describeOnSqlite('a server that starts', (fresh) => {
  it('builds the index of a large store before any query, and not that of a small one', async () => {
    const { app, api } = await scenario(fresh);
    const { config } = await fakeEmbedder();
    const [large, small] = [await newStore(api, config), await newStore(api, config)];
    await large.insert([{ source: 'book', text: numbered(5000).map(({ text }) => text) }]);
    await small.insert(numbered(3));
    await upkeepDone(app);
    await app.stop();

    const use = vi.spyOn(Shelf.prototype, 'use');
    onTestFinished(() => use.mockRestore());
    await app.restart();
    await until(() => use.mock.contexts[0]?.chunksIn(large.id) === 5000, 'the index');
    expect(use.mock.calls.map(([name]) => name)).toEqual([large.id]);
  });
});
