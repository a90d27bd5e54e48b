import { expect, test } from 'vitest';
import { wrongSums } from '@/chaos/sums';
import { refusal, useApp } from '../api/suite';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { addFile, ended } from '../knowledge/ingesting';
import { newStore } from '../knowledge/stores';
import { agent } from '../support/agent';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { fakeMedia } from '../support/fake-media';
import { flow, node, withModel } from '../support/flows';
import { addMember } from '../support/people';
import { errorOf, latch, outputOf, service } from '../support/scenario';
import { asking, forgivingLoop, greedyModel, price, prompt, rowsOf } from './spending';

describeOnBothDatabases('a cap', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  const workspace = () => suite.app.workspace();
  const alertsOf = async ({ id }) =>
    (await rowsOf(suite.app, 'SELECT "title" FROM "Alert" WHERE "workspaceId" = ? ORDER BY "id"', [id])).map(
      ({ title }) => title,
    );
  async function raiseAndResume(api, scope, run) {
    await api.ok('PUT', `/caps/${scope}`, {});
    expect(await api.ok('POST', `/caps/${scope}/resume`)).toEqual({ resumed: 1 });
    return outputOf(await api.settled(run));
  }

  test.each([{ tokens: 3000 }, { usd: 0.003 }])(
    'of %j is nearly used and never passed by 40 runs at once',
    async (cap) => {
      const [api, model] = [await workspace(), await greedyModel()];
      const id = await api.publish(asking(model.config));
      await api.ok('PUT', '/caps/workspace', cap);
      const runs = await Promise.all(Array.from({ length: 40 }, () => api.run(id)));
      expect(model.tokens).toBe(2750);
      expect(runs.filter(({ error }) => error?.code === 'CAP_REACHED')).toHaveLength(29);
      expect(await api.ok('GET', '/caps/workspace')).toMatchObject({
        used: { usd: 0.00275, tokens: 2750 },
        reached: true,
        stoppedRuns: 29,
      });
      expect(await rowsOf(suite.app, 'SELECT 1 FROM "CapHold"')).toEqual([]);
    },
  );

  test('stops a forgiving loop, which goes on with every row and pays for each once', async () => {
    const [api, model] = [await workspace(), await greedyModel()];
    const id = await api.publish(forgivingLoop(model.config));
    await api.ok('PUT', `/caps/${id}`, { tokens: 2000 });
    const run = await api.run(id);
    expect(errorOf(run)).toMatchObject({ code: 'CAP_REACHED', node: 'ask' });
    expect(run.error.message).toContain(
      "The workflow's monthly cap has no room for the next call: 1,750 of 2,000 tokens",
    );
    expect((await api.ok('GET', `/caps/${id}/runs`)).items).toMatchObject([{ id: run.id, workflowName: 'Flow' }]);

    await api.ok('POST', `/caps/${id}/resume`);
    expect([errorOf(await api.settled(run)).code, model.prompts.length]).toEqual(['CAP_REACHED', 7]);
    const { items } = await raiseAndResume(api, id, run);
    expect(items.map(({ reply }) => reply)).toEqual([...Array(20).keys()].map((row) => `Re: row ${row}`));
    expect(model.prompts).toHaveLength(20);
    expect((await api.ok('GET', '/caps')).items.map(({ scope }) => scope)).toEqual(['workspace']);
    expect((await api.ok('GET', '/usage/report')).totals).toMatchObject({ runs: 1, failedRuns: 0, calls: 20 });
  });

  test("of a workflow holds when it is an agent's tool, and the agent hears nothing of the stop", async () => {
    const [api, model] = [await workspace(), await greedyModel()];
    const workflow = await api.publish(asking(model.config));
    await api.ok('PUT', `/caps/${workflow}`, { tokens: 100 });
    const run = await api.runOnce(withModel(agent({ tools: [{ type: 'workflow', workflow }] }), model.config));
    expect(errorOf(run)).toMatchObject({ code: 'CAP_REACHED', node: 'agent' });
    expect((await raiseAndResume(api, workflow, run)).reply).toBe('Re: Hi');
    expect(model.prompts).toEqual(['go', 'Hi', 'Re: Hi']);
    expect((await api.ok('GET', `/caps/${workflow}`)).used.tokens).toBe(250);
    expect((await api.ok('GET', `/caps/${run.workflowId}`)).used.tokens).toBe(280);
  });

  test('lets a call beside the refused one finish, so that it is not paid for again', async () => {
    const slow = latch();
    const [api, model] = [
      await workspace(),
      await greedyModel(({ messages }) => messages[0].content === 'slow' && slow),
    ];
    const workflow = await api.publish(asking(model.config));
    await api.ok('PUT', `/caps/${workflow}`, { tokens: 0 });
    const nodes = [
      prompt('ask', { prompt: 'slow' }),
      node('llm', 'ai-model', model.config),
      node('sub', 'call-workflow', { workflow }),
    ];
    const run = await api.begin(await api.publish(flow(nodes, 'begin>ask begin>sub llm>ask@model')));
    await until(async () => model.prompts.length > 0 && (await alertsOf(api)).length > 0, 'the refusal');
    slow.open();
    expect(errorOf(await api.settled(run)).code).toBe('CAP_REACHED');
    await raiseAndResume(api, workflow, run);
    expect(model.prompts).toEqual(['slow', 'Hi']);
  });

  test('never shortens a reply to fit', async () => {
    const api = await workspace();
    const model = await fakeCompletions(({ max_tokens }) => ({ finish: max_tokens ? 'length' : 'stop' }));
    const id = await api.publish(asking(model.config));
    await api.ok('PUT', '/caps/workspace', { tokens: 4000 });
    const run = await api.run(id);
    expect(errorOf(run).message).toContain('it can take 4,242 tokens with its "Longest reply"');
    expect((await raiseAndResume(api, 'workspace', run)).finishReason).toBe('stop');
    expect(model.requests).toHaveLength(1);
  });

  test('gives a long reply the room that it needs, as a budget does, and never passes on half of one unasked', async () => {
    const api = await workspace();
    async function asked(needs, { accepts = 1e6, budgetTokens = undefined, ...llm } = {}) {
      const model = await fakeCompletions(({ max_tokens }) => {
        const usage = { prompt_tokens: 10, completion_tokens: Math.min(max_tokens, needs) };
        return max_tokens > accepts ? { status: 400 } : { usage, finish: max_tokens < needs ? 'length' : 'stop' };
      });
      const { output, error } = await api.runOnce(
        withModel(prompt('ask', { budgetTokens }), { ...model.config, ...llm }),
      );
      return [
        error?.code ?? `${output.finishReason} ${output.usage.totalTokens}`,
        model.requests.map((one) => one.max_tokens),
      ];
    }
    expect(await asked(5000, { budgetTokens: 1e6 })).toEqual(['stop 9116', [4096, 8192]]);
    expect(await asked(5000, { budgetTokens: 8000 })).toEqual(['length 4106', [4096]]);
    await api.ok('PUT', '/caps/workspace', { tokens: 1e6 });
    expect(await asked(5000)).toEqual(['stop 9116', [4096, 8192]]);
    expect(await asked(5000, { maxTokens: 50 })).toEqual(['length 60', [50]]);
    expect(await asked(5000, { accepts: 4096 })).toEqual(['REPLY_TOO_LONG', [4096, 8192]]);
    expect(await asked(1e6)).toEqual(['REPLY_TOO_LONG', [4096, 8192, 16_384, 32_768, 65_536]]);
  });

  test("that stops a search between two stores' models keeps the query's first embedding", async () => {
    const [api, free, dear] = [await workspace(), await fakeEmbedder(), await fakeEmbedder()];
    const noCharge = { inputUsdPerMillion: 0, outputUsdPerMillion: 0 };
    for (const [name, model] of Object.entries({
      a: { ...free.config, price: noCharge },
      b: { ...dear.config, price },
    }))
      await (await newStore(api, model, name)).insert([{ source: name, text: 'Hello there' }]);
    await api.ok('PUT', '/caps/workspace', { usd: 0 });
    const run = await api.runOnce(flow([node('find', 'search', { stores: ['a', 'b'], query: 'Hello' })], 'begin>find'));
    expect([errorOf(run).code, free.embedded.length, dear.embedded.length]).toEqual(['CAP_REACHED', 2, 1]);
    const [first, second] = (await raiseAndResume(api, 'workspace', run)).matches;
    expect([first.score, free.embedded.length, dear.embedded.length]).toEqual([second.score, 2, 2]);
  });

  test('in dollars refuses a model with no price, and never one that is free', async () => {
    const [api, model] = [await workspace(), await fakeCompletions()];
    await api.ok('PUT', '/caps/workspace', { usd: 0 });
    outputOf(await api.runOnce(asking({ ...model.config, price: { inputUsdPerMillion: 0, outputUsdPerMillion: 0 } })));
    const run = await api.runOnce(asking(model.config));
    expect(errorOf(run).code).toBe('CAP_NEEDS_PRICE');
    await api.ok('PUT', '/caps/workspace', { usd: 0, tokens: 10_000 });
    await api.ok('POST', '/caps/workspace/resume');
    outputOf(await api.settled(run));
  });

  test('counts what was spent before it was set, warns once at 80% and once when it is reached, and begins anew each month', async () => {
    const [api, model] = [await workspace(), await greedyModel()];
    const id = await api.publish(asking(model.config));
    for (let count = 0; count < 8; count++) await api.run(id);
    await api.ok('PUT', '/caps/workspace', { tokens: 2700 });
    outputOf(await api.run(id));
    await expect.poll(() => alertsOf(api)).toEqual(['Monthly cap "Whole workspace" is 80% used']);
    for (let count = 0; count < 3; count++) await api.run(id);
    expect((await alertsOf(api)).slice(1)).toEqual(['Monthly cap "Whole workspace" is reached']);

    const lastMonth = { sql: `UPDATE "SpendDay" SET "day" = '2020-01-31' WHERE "workspaceId" = ?`, params: [api.id] };
    await suite.app.server.platform.database.sql.transact([lastMonth]);
    outputOf(await api.run(id));
  });

  test("of a key bounds its runs and its calls outside runs, and no other key's", async () => {
    const [api, model, embedder] = [await workspace(), await greedyModel(), await fakeEmbedder()];
    const { id, key } = await api.ok('POST', '/keys', { name: 'Client', scopes: ['read', 'run', 'edit'] });
    const holder = suite.app.as({ authorization: `Bearer ${key}` });
    const store = await newStore(api, embedder.config);
    await store.insert([{ source: 'note', text: 'Hello' }]);
    await api.ok('PUT', `/caps/${id}`, { tokens: 1000 });
    const tests = await Promise.all(
      Array.from({ length: 30 }, () => holder.request('POST', '/models/test', { model: model.config })),
    );
    expect(new Set(tests.map(({ status }) => status))).toEqual(new Set([200, 429]));
    expect(model.tokens).toBeGreaterThan(800);
    expect((await api.ok('GET', `/caps/${id}`)).used.tokens).toBe(model.tokens);
    expect(model.tokens).toBeLessThanOrEqual(1000);

    const text = 'word '.repeat(100);
    const reached = refusal(429, 'CAP_REACHED');
    expect(await holder.request('POST', `${store.path}/query`, { query: text })).toMatchObject(reached);
    expect(await holder.request('POST', `${store.path}/sources`, { documents: [{ source: 'a', text }] })).toMatchObject(
      reached,
    );
    expect(await holder.request('PUT', `/caps/${id}`, {})).toMatchObject(refusal(403, 'FORBIDDEN'));
    const workflow = await api.publish(asking(model.config));
    expect(errorOf(await holder.run(workflow)).message).toContain("The API key's monthly cap");
    outputOf(await api.run(workflow));
  });

  test('stops an ingestion, which goes on without embedding anything twice', async () => {
    const [api, embedder] = [await workspace(), await fakeEmbedder({ mostInputs: 8 })];
    const store = await newStore(api, embedder.config);
    await api.ok('PUT', '/caps/workspace', { tokens: 300_000 });
    const text = Array.from({ length: 600 }, (_, n) => `Paragraph ${n}. ${'word '.repeat(150)}`).join('\n\n');
    const ingestion = await ended(api, await addFile(api, store.id, 'book.txt', text));
    expect([ingestion.status, ingestion.error]).toEqual(['failed', expect.stringContaining('monthly cap')]);
    expect(embedder.embedded.length).toBeGreaterThan(0);
    expect(embedder.embedded.join('').length).toBeLessThanOrEqual(300_000);
    await api.ok('PUT', '/caps/workspace', {});
    expect(await api.ok('POST', '/caps/workspace/resume')).toEqual({ resumed: 1 });
    expect((await ended(api, ingestion)).status).toBe('succeeded');
    expect(embedder.embedded).toHaveLength((await store.view()).chunks);
    expect((await api.ok('GET', '/caps/workspace')).stoppedRuns).toBe(0);
  });

  test('keeps the batches that a step had paid for', async () => {
    const [api, embedder, media] = [await workspace(), await fakeEmbedder(), await fakeMedia()];
    const ranker = await service(({ text }) => {
      const results = JSON.parse(text).documents.map((one, index) => ({ index, relevance_score: Number(one) / 1e4 }));
      return { body: { results, usage: { total_tokens: 1000 } } };
    });
    async function interrupted(cap, consumer, model, input) {
      const id = await api.publish(withModel(consumer, model));
      await api.ok('PUT', `/caps/${id}`, cap);
      const run = await api.run(id, input);
      expect([errorOf(run).code, run.usage.totalTokens + run.usage.costUsd > 0]).toEqual(['CAP_REACHED', true]);
      return raiseAndResume(api, id, run);
    }
    const texts = Array.from({ length: 600 }, (_, n) => String(1000 + n));
    const { embeddings } = await interrupted({ tokens: 3500 }, node('e', 'ai-embeddings', { texts }), embedder.config);
    expect([embeddings.filter(Boolean).length, embedder.embedded.toSorted()]).toEqual([600, texts]);

    const ranking = node('r', 'ai-rerank', { using: 'endpoint', topK: 1, query: 'q', passages: texts.slice(0, 300) });
    const { matches } = await interrupted({ tokens: 2000 }, ranking, { ...embedder.config, baseUrl: ranker.url });
    expect([matches[0].text, ranker.calls.length]).toEqual(['1299', 3]);

    await interrupted({ usd: 0.1 }, node('s', 'ai-speak', { text: 'A sentence. '.repeat(680) }), {
      ...media.config('tts-1'),
      price: { usdPerMillionCharacters: 15 },
    });
    expect(media.requests.map(({ input }) => input).join('')).toBe('A sentence. '.repeat(680));
  });

  test("of the operator's counts offered models at the operator's price, and the tenant cannot raise it", async () => {
    const [api, model] = [await workspace(), await greedyModel()];
    const offer = { ...model.config, kind: 'chat', description: '', audience: 'all' };
    await suite.app.server.services.offers.put('house', offer);
    const operator = await addMember(suite.other, 'viewer', { isOperator: true });
    await operator.ok('PUT', `/console/workspaces/${api.id}/cap`, { usd: 0.001 });
    const free = { inputUsdPerMillion: 0, outputUsdPerMillion: 0 };
    const run = await api.runOnce(forgivingLoop({ provider: 'offered', model: 'house', price: free }));
    expect(errorOf(run).message).toContain('Ask the operator to raise it');
    expect(await api.request('PUT', '/caps/offered', {})).toMatchObject(refusal(403, 'FORBIDDEN'));
    outputOf(await api.runOnce(asking({ ...model.config, price })));
    expect(await api.ok('GET', '/caps/offered')).toMatchObject({ used: { usd: 0.00075 }, stoppedRuns: 1 });
    expect(await operator.request('GET', '/console/workspaces/unknown/cap')).toMatchObject(refusal(404, 'NOT_FOUND'));
  });

  test('of a public channel is on by default, in dollars or else tokens, and closes the channel for the day', async () => {
    const [api, model] = [await workspace(), await greedyModel()];
    const { services, runtime } = suite.app.server;
    const ours = services.workspace(api.id);
    async function deliver(config) {
      const version = await ours.versions.published(await api.publish(asking(config)));
      return api.settled(
        await runtime.start(ours, { version, trigger: 'chat', source: 'chan_1', input: {}, stream: false }),
      );
    }
    const dear = { inputUsdPerMillion: 1e6, outputUsdPerMillion: 1e6 };
    await ours.caps.checkChannel('chan_1', 'chat');
    expect(errorOf(await deliver({ ...model.config, price: dear })).message).toContain('$0 of $10');
    await expect(ours.caps.checkChannel('chan_1', 'chat')).rejects.toMatchObject({
      code: 'CAP_REACHED',
      retryAfterMs: expect.any(Number),
    });

    await ours.caps.set('channel', 'chan_1', { usd: 10, tokens: 400 });
    await ours.caps.checkChannel('chan_1', 'chat');
    for (const config of [model.config, model.config, { ...model.config, price: undefined }])
      outputOf(await deliver(config));
    const free = { inputUsdPerMillion: 0, outputUsdPerMillion: 0 };
    expect(errorOf(await deliver({ ...model.config, price: free })).message).toContain('250 of 400 tokens');
  });

  test('leaves daily sums that equal the runs and the ledger, as the audit of a chaos trial can tell', async () => {
    const [api, { sql }] = [await workspace(), suite.app.server.platform.database];
    await api.runOnce(asking((await greedyModel()).config));
    expect(await wrongSums(sql)).toEqual([]);
    await sql.transact([{ sql: 'DELETE FROM "CallDay" WHERE "workspaceId" = ?', params: [api.id] }]);
    expect(await wrongSums(sql)).toHaveLength(3);
  });

  test.each([{ usd: -1 }, { tokens: 1.5 }, { usd: 1e30 }, { dollars: 5 }])('of %j is refused', async (body) => {
    expect(await suite.api.request('PUT', '/caps/workspace', body)).toMatchObject(refusal(400, 'INVALID_REQUEST'));
  });
});
