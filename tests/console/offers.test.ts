import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { rotateVaultKey } from '@/lib/operations/rotate-vault-key';
import { refusal } from '../api/suite';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { newStore } from '../knowledge/stores';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { node, withModel } from '../support/flows';
import { sendEvents } from '../support/loopback';
import { errorOf, outputOf, readEvents } from '../support/scenario';
import { until } from '../support/until';
import { withOperator } from './operator';

const KEY = 'sk-the-operators-own';
const price = { inputUsdPerMillion: 1000, outputUsdPerMillion: 2000 };
const offerOf = ({ config }, more = {}) => ({ ...config, apiKey: KEY, kind: 'chat', audience: 'all', price, ...more });
const asking = (model) => withModel(node('ask', 'ai-prompt', { prompt: 'Hi' }), { provider: 'offered', ...model });

describeOnBothDatabases('an offered model', (fresh) => {
  it("answers on the operator's key and price, wherever the workspace points or whatever it prices", async () => {
    const { api, operator, grant, rows } = await withOperator(fresh);
    const [provider, own] = [await fakeCompletions(), await fakeCompletions()];
    await grant(api, { hosts: [`127.0.0.1:${own.port}`] });
    await operator.ok('PUT', '/console/models/house', offerOf(provider, { maxTokens: 100 }));
    const free = { inputUsdPerMillion: 0, outputUsdPerMillion: 0 };
    const overrides = { baseUrl: own.config.baseUrl, apiKey: 'mine', price: free, maxTokens: 9000 };

    const direct = await api.runOnce(asking({ model: '{{ $json.name ?? "house" }}', ...overrides }));
    expect(direct).toMatchObject({ status: 'succeeded', usage: { costUsd: 0.02 } });
    expect(own.calls).toEqual([]);

    const busy = await fakeCompletions(() => ({ status: 503 }));
    await grant(api, { hosts: [`127.0.0.1:${busy.port}`] });
    const models = [{ provider: 'offered', model: 'house', ...overrides }];
    expect((await api.runOnce(asking({ ...busy.config, models }))).usage.costUsd).toBe(0.02);
    await api.ok('POST', '/models/test', { model: { provider: 'offered', model: 'house', ...overrides } });

    expect(provider.calls.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`));
    expect(provider.requests.map(({ model, max_tokens }) => `${model} ${max_tokens}`)).toEqual([
      'a 100',
      'a 100',
      'a 16',
    ]);
    expect(await rows('SELECT "provider", "model", "offered", "costNanos" FROM "LedgerEntry"')).toEqual(
      Array(3).fill({ provider: 'offered', model: 'house', offered: 1, costNanos: 20_000_000 }),
    );
    // The operator's host is not the workspace's to reach.
    expect(errorOf(await api.runOnce(asking(provider.config))).code).toBe('HOST_NOT_ALLOWED');
  });
});

describeOnSqlite('offered models', (fresh) => {
  it('show a workspace neither key nor address, in any failure, list or export', async () => {
    const { api, operator, grant } = await withOperator(fresh);
    const own = await fakeCompletions();
    let answer;
    const provider = await fakeCompletions((_, response) => answer(response));
    const error = { message: `Bad key ${KEY.slice(0, 12)}… at ${provider.url}` };
    await grant(api, { hosts: [`127.0.0.1:${own.port}`] });
    await operator.ok('PUT', '/console/models/house', offerOf(provider));

    const seen = [];
    const model = { provider: 'offered', model: 'house' };
    for (answer of [
      ...[400, 401, 429].map((status) => () => ({ status, error })),
      (response) => void response.end(error.message),
      (response) => void response.destroy(),
      () => void provider.stop(),
    ]) {
      const run = await api.runOnce(asking(model));
      expect(errorOf(run).message).toContain('The offered model "house"');
      seen.push(run, await api.steps(run), await api.request('POST', '/models/test', { model }));
    }
    seen.push(await api.ok('GET', '/models/offered'), await api.ok('POST', '/models/list', { model }));
    seen.push(gunzipSync(await (await api.send('GET', '/workspace/export')).arrayBuffer()).toString());
    expect(JSON.stringify(seen)).not.toMatch(new RegExp(`sk-the|:${provider.port}`));
    expect(own.calls).toEqual([]);
  });

  it('charge for what was streamed when a run is cancelled before the count comes', async () => {
    const { api, operator, rows } = await withOperator(fresh);
    let reply;
    const provider = await fakeCompletions((_, response) => {
      reply = response;
    });
    await operator.ok('PUT', '/console/models/house', offerOf(provider));
    const id = await api.publish(asking({ model: 'house' }));
    const run = await api.ok('POST', `/workflows/${id}/runs`, { stream: true });
    await until(() => reply, 'the call');
    const speak = ({ event }) => {
      if (!reply.headersSent) sendEvents(reply, [chunk({ content: 'word'.repeat(2000) })]);
      return event === 'token';
    };
    await readEvents(api, run, { isEnough: speak });
    await api.ok('POST', `/runs/${run.id}/cancel`);
    const entry = await until(async () => (await rows('SELECT * FROM "LedgerEntry"'))[0], 'the ledger');
    expect(entry).toMatchObject({ outputTokens: 2000, estimated: 1, offered: 1 });
  });

  it('serve only their own kind of call, to those whom they are for', async () => {
    const { app, api, operator, grant, rows } = await withOperator(fresh);
    const [embedder, other] = [await fakeEmbedder(), await app.workspace()];
    const offer = offerOf(embedder, { kind: 'embeddings', audience: 'granted' });
    await operator.ok('PUT', '/console/models/vectors', offer);
    await grant(api, { models: ['vectors'] });
    const model = { provider: 'offered', model: 'vectors' };

    const store = await newStore(api, model);
    await store.insert([{ source: 'note', text: 'Hello' }]);
    expect(await store.sources('Hello')).toEqual(['note']);
    expect(await rows('SELECT "offered", "costNanos" FROM "LedgerEntry"')).toEqual(
      Array(2).fill({ offered: 1, costNanos: 5e6 }),
    );
    expect(errorOf(await api.runOnce(asking(model))).message).toContain('is for embeddings');
    expect(await other.ok('GET', '/models/offered')).toEqual({ items: [] });
    expect(errorOf(await other.runOnce(asking(model))).message).toContain('No model called "vectors"');

    await operator.ok('DELETE', '/console/models/vectors');
    expect(await operator.request('PUT', '/console/models/vectors', { ...offer, model: 'another' })).toMatchObject(
      refusal(409, 'MODEL_MISMATCH'),
    );
  });

  it('keep their key through an edit and a rotation, but not for another address', async () => {
    const { app, api, operator } = await withOperator(fresh);
    const [provider, elsewhere] = [await fakeCompletions(), await fakeCompletions()];
    const put = (server, more) => operator.request('PUT', '/console/models/house', offerOf(server, more));
    expect(JSON.stringify(await put(provider))).not.toContain(KEY);
    expect(await put(elsewhere, { apiKey: undefined })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', { field: 'apiKey' }),
    );
    await put(provider, { apiKey: undefined, description: 'Edited' });

    const { settings, database } = app.server.platform;
    await rotateVaultKey(settings, database.sql);
    await app.restart();
    outputOf(await api.runOnce(asking({ model: 'house' })));
    expect(provider.calls[0].headers.authorization).toBe(`Bearer ${KEY}`);
  });
});
