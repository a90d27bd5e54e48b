import { expect, it } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { fakeOpenAi } from '../support/fake-openai';
import { scenario } from '../support/scenario';

const ledgerOf = (app) => app.server.platform.database.sql.query('SELECT * FROM "LedgerEntry"', []);
const failing = (code) => ({ status: 422, body: { error: { code: 'CHECKS_FAILED', problems: [{ code }] } } });

describeOnBothDatabases('the routes for models', (fresh) => {
  it("lists a provider's models before one is chosen, with the workspace's own credential and variable", async () => {
    const { app, api } = await scenario(fresh);
    const { config } = await fakeOpenAi();
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: config.apiKey });
    await api.ok('PUT', '/variables/URL', { type: 'text', value: config.baseUrl });
    const model = { provider: 'openai', baseUrl: '${variable.URL}', apiKey: '${credential.KEY}', model: '' };
    expect(await api.ok('POST', '/models/list', { model })).toEqual({ items: ['gpt-4o', 'o3'] });

    const other = await app.workspace('Other');
    const foreign = await other.request('POST', '/models/list', { model: { ...model, baseUrl: config.baseUrl } });
    expect(foreign).toMatchObject(failing('UNKNOWN_RESOURCE'));
  });

  it('has a test call in the ledger before it is sent, and corrects it afterwards', async () => {
    const { app, api } = await scenario(fresh);
    let during;
    const { config } = await fakeCompletions(async () => {
      during = await ledgerOf(app);
      return {};
    });
    const model = { ...config, price: { inputUsdPerMillion: 1, outputUsdPerMillion: 2 } };
    expect(await api.ok('POST', '/models/test', { model })).toMatchObject({ model: 'a' });
    expect(during).toMatchObject([{ runId: null, estimated: 1 }]);
    expect(await ledgerOf(app)).toMatchObject([{ inputTokens: 10, outputTokens: 5, costNanos: 20_000, estimated: 0 }]);
  });

  it('shows no secret that a provider echoes, and charges nothing for a refusal', async () => {
    const { app, api } = await scenario(fresh);
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'wrong-key' });
    const model = { ...(await fakeOpenAi()).config, apiKey: '${credential.KEY}' };
    for (const path of ['/models/list', '/models/test']) {
      const answer = await api.request('POST', path, { model });
      expect(answer).toMatchObject(failing('MODEL_ERROR'));
      expect(answer.body.error.message).toMatch(/Check the API key.*Bearer \[secret\]/);
    }
    expect(await ledgerOf(app)).toEqual([]);
  });

  it('keeps a default model for one workspace, and never a key that is written out', async () => {
    const { app, api } = await scenario(fresh);
    const path = '/workspace/default-model';
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'sk-vault' });
    const model = { provider: 'openai', model: 'o3', apiKey: '${credential.KEY}' };
    await api.ok('PUT', path, { model });

    const literal = { ...model, apiKey: 'sk-written' };
    for (const bad of [literal, { ...model, models: [literal] }]) {
      expect(await api.request('PUT', path, { model: bad })).toMatchObject(failing('LITERAL_SECRET'));
    }
    expect(await api.request('PUT', path, { model: {} })).toMatchObject(failing('MISSING_PARAMETER'));
    expect(await api.ok('GET', path)).toEqual({ model });
    expect(await (await app.workspace('Other')).ok('GET', path)).toEqual({ model: null });
    await api.ok('DELETE', path);
    expect(await api.ok('GET', path)).toEqual({ model: null });
  });
});
