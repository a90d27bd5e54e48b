import { expect, it } from 'vitest';
import { agent, callsOnce } from '../support/agent';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { line, node, withModel } from '../support/flows';
import { errorOf, outputOf, scenario, service } from '../support/scenario';
import { fakeEmbedder, vectorFor } from './fake-embedder';
import { inserting, newStore, numbered, rowsOf, storeAt, storeNode, upkeepDone } from './stores';

const documents = [{ source: 'terms.pdf', page: 3, text: 'The fee is twelve' }];
const searching = (stores, config = {}) => line([node('s', 'search', { stores, query: 'fee', ...config })]);
const onlyStore = async (api) => storeAt(api, (await api.ok('GET', '/stores')).items[0].id);

describeOnBothDatabases('AI Vector Store', (fresh) => {
  it('inserts, queries and deletes, in a store that only its workspace sees', async () => {
    const [{ api, app }, { config }] = [await scenario(fresh), await fakeEmbedder()];
    const ask = async (who, store = 'docs') =>
      outputOf(await who.runOnce(storeNode(config, { store, query: 'fee' }))).matches;
    outputOf(await api.runOnce(inserting(config), { documents }));
    expect(await ask(api)).toMatchObject([{ store: 'docs', ...documents[0] }]);
    expect([await ask(api, 'other'), await ask(await app.workspace())]).toEqual([[], []]);
    const deleting = line([
      node('v', 'vector-store', { store: 'docs', operation: 'delete', sources: ['terms.pdf', 'absent'] }),
    ]);
    expect([outputOf(await api.runOnce(deleting)), await ask(api)]).toEqual([{ deleted: 1 }, []]);
  });

  it('is bound by its first vectors, and then names its model to any other', async () => {
    const [{ api }, { config }, wider] = [
      await scenario(fresh),
      await fakeEmbedder(),
      await fakeEmbedder({ dimensions: 96 }),
    ];
    errorOf(await api.runOnce(inserting({ ...config, model: 'typo', baseUrl: `${config.baseUrl}/x` }), { documents }));
    outputOf(await api.runOnce(inserting(config), { documents }));
    for (const model of [{ ...config, model: 'newer' }, wider.config]) {
      for (const workflow of [inserting(model), storeNode(model, { query: 'fee' })]) {
        const error = errorOf(await api.runOnce(workflow, { documents: numbered(1) }));
        expect(error).toMatchObject({ code: 'MODEL_MISMATCH', message: expect.stringContaining('"bag", of 64') });
      }
    }
    expect(await (await onlyStore(api)).texts('fee')).toEqual(['The fee is twelve']);
  });

  it('keeps the old source through a failed insert, which then goes on without paying twice', async () => {
    let failing = false;
    const model = await fakeEmbedder({ before: (input) => (failing && input.includes(texts[600]) ? 500 : undefined) });
    const { api, app } = await scenario(fresh);
    const texts = numbered(1500).map(({ text }) => text);
    const id = await api.publish(inserting(model.config));
    outputOf(await api.run(id, { documents }));
    failing = true;
    const run = await api.run(id, { documents: [{ source: 'terms.pdf', text: texts }] });
    expect(errorOf(run).code).toBe('MODEL_ERROR');
    const store = await onlyStore(api);
    expect(await store.texts(`fee ${texts[0]}`, { keywordWeight: 1 })).toEqual(['The fee is twelve']);

    failing = false;
    await app.restart();
    await api.ok('POST', `/runs/${run.id}/resume`);
    expect(outputOf(await api.settled(run)).embedded).toBeLessThan(1000);
    expect(model.embedded.slice(1).sort()).toEqual(texts.toSorted());
    expect((await api.settled(run)).usage.totalTokens).toBe(texts.join('').length);
    await upkeepDone(app);
    expect(await rowsOf(app, 'SELECT 1 FROM "KnowledgeChunk"')).toHaveLength(1500);
    const journal = await rowsOf(app, 'SELECT "body" FROM "JournalSegment"');
    expect(JSON.stringify(journal).length).toBeLessThan(1500 * 64);
  });
});

describeOnSqlite('the knowledge nodes', (fresh) => {
  it('stop an insert at the budget, with nothing shown', async () => {
    const [{ api }, model] = [await scenario(fresh), await fakeEmbedder()];
    const priced = { ...model.config, price: { inputUsdPerMillion: 1, outputUsdPerMillion: 0 } };
    const run = await api.runOnce(inserting(priced, { budgetUsd: 0.02 }), { documents: numbered(2000) });
    expect(errorOf(run).code).toBe('BUDGET_EXCEEDED');
    expect(run.usage.costUsd).toBeCloseTo(model.embedded.join('').length / 1e6, 9);
    expect([run.usage.costUsd > 0, run.usage.costUsd <= 0.02]).toEqual([true, true]);
    expect(await (await onlyStore(api)).view()).toMatchObject({ chunks: 0 });
  });

  it("search several stores, each with its own model and that model's key of today", async () => {
    const [{ api, app }, first, second] = [
      await scenario(fresh),
      await fakeEmbedder(),
      await fakeEmbedder({ dimensions: 96 }),
    ];
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'sk-first-key' });
    outputOf(await api.runOnce(inserting({ ...first.config, apiKey: '${credential.KEY}' }), { documents }));
    await (await newStore(api, { ...second.config, model: 'wide' }, 'faq')).insert([
      { source: 'faq', text: ['Fee', 'Hours'] },
    ]);
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'sk-second-key' });

    const { matches } = outputOf(await api.runOnce(searching(['docs', 'faq'], { topK: 2 })));
    expect(matches).toMatchObject([
      { store: 'faq', text: 'Fee' },
      { store: 'docs', page: 3 },
    ]);
    expect([first, second].map(({ calls }) => calls.at(-1).headers.authorization)).toEqual([
      'Bearer sk-second-key',
      undefined,
    ]);
    expect((await (await onlyStore(api)).view()).model.apiKey).toBe('${credential.KEY}');
    expect(JSON.stringify(await rowsOf(app, 'SELECT * FROM "KnowledgeStore"'))).not.toContain('sk-');
    expect(errorOf(await api.runOnce(searching(['dcos'])))).toMatchObject({ code: 'UNKNOWN_RESOURCE' });
  });

  it('keep no key that is written in a workflow, and say how to mend that', async () => {
    const [{ api, app }, { config }] = [await scenario(fresh), await fakeEmbedder()];
    outputOf(await api.runOnce(inserting({ ...config, apiKey: 'sk-literal' }), { documents }));
    expect(JSON.stringify(await rowsOf(app, 'SELECT * FROM "KnowledgeStore"'))).not.toContain('sk-');
    expect(errorOf(await api.runOnce(searching(['docs']))).message).toMatch(/Move the key to Credentials/);
    await api.ok('PUT', (await onlyStore(api)).path, { model: config });
    expect(outputOf(await api.runOnce(searching(['docs']))).matches).toHaveLength(1);
  });

  it.each([
    ['its Knowledge setting', { knowledge: ['docs'] }],
    [
      'a tool',
      { tools: [{ type: 'node', name: 'search_knowledge', nodeType: 'search', config: { stores: ['docs'] } }] },
    ],
  ])('give an agent citations that open the passage, through %s', async (_, config) => {
    const [{ api }, embedder] = [await scenario(fresh), await fakeEmbedder()];
    await (await newStore(api, embedder.config, 'docs')).insert(documents);
    const model = await callsOnce(['search_knowledge', { query: 'fee' }], ['search_knowledge', { query: 'twelve' }]);
    const { reply, citations } = outputOf(await api.runOnce(withModel(agent(config), model.config)));
    expect([reply, embedder.embedded.slice(1)]).toEqual([
      expect.stringContaining('The fee is twelve'),
      ['fee', 'twelve'],
    ]);
    expect(citations).toEqual([
      { id: expect.any(String), store: 'docs', source: 'terms.pdf', page: 3, passage: 'The fee is twelve' },
    ]);
    expect(await api.ok('GET', `/chunks/${citations[0].id}`)).toMatchObject(documents[0]);
  });

  it('embed a text or a list, and refuse a blank', async () => {
    const [{ api }, { config }] = [await scenario(fresh), await fakeEmbedder()];
    const id = await api.publish(withModel(node('e', 'ai-embeddings'), config));
    expect(outputOf(await api.run(id, { text: 'one' }))).toEqual({
      embeddings: [[...vectorFor('one')]],
      dimensions: 64,
    });
    expect(outputOf(await api.run(id, { chunks: ['one', 'two'] })).embeddings[1]).toEqual([...vectorFor('two')]);
    expect(errorOf(await api.run(id, { chunks: ['one', ''] })).message).toMatch(/Text 2 is blank/);
  });

  it('rerank by an endpoint, in batches, into the ledger', async () => {
    const { api } = await scenario(fresh);
    const endpoint = await service(({ text }) => {
      const results = JSON.parse(text).documents.map((one, index) => ({ index, relevance_score: Number(one) / 1000 }));
      return { body: { results: results.reverse(), usage: { total_tokens: 7 } } };
    });
    const model = { provider: 'generic-url', baseUrl: `${endpoint.url}/v1`, model: 'ranker' };
    const matches = Array.from({ length: 150 }, (_, n) => ({ source: `s${n}`, text: String(n) }));
    const run = await api.runOnce(withModel(node('r', 'ai-rerank', { using: 'endpoint', topK: 2 }), model), {
      query: 'q',
      matches,
    });
    expect(outputOf(run).matches).toEqual([
      { ...matches[149], score: 0.149 },
      { ...matches[148], score: 0.148 },
    ]);
    expect([endpoint.calls.map(({ url }) => url), run.usage]).toEqual([
      ['/v1/rerank', '/v1/rerank'],
      { totalTokens: 14, costUsd: null },
    ]);
  });

  it('rerank by a chat model, which must rate every passage', async () => {
    const { api } = await scenario(fresh);
    const replies = ['```json\n{"2": 9, "1": 2, "3": 5}\n```', '{"1": 2}'];
    const model = await fakeCompletions(() => ({ say: replies.shift() }));
    const id = await api.publish(
      withModel(node('r', 'ai-rerank', { query: 'q', passages: ['a', 'b', 'c'], minScore: 0.5 }), model.config),
    );
    expect(outputOf(await api.run(id)).matches).toEqual([
      { text: 'b', score: 0.9 },
      { text: 'c', score: 0.5 },
    ]);
    expect(errorOf(await api.run(id)).code).toBe('INVALID_REPLY');
  });
});
