import { expect, it } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { node, withModel } from '../support/flows';
import { outputOf, scenario } from '../support/scenario';
import { PNG } from './requests';

const asking = (model, config) =>
  withModel(node('ask', 'ai-prompt', { prompt: 'Hi', cacheSeconds: 60, ...config }), model);
const rowsOf = (app) => app.server.platform.database.sql.query('SELECT * FROM "CachedReply"', []);

describeOnBothDatabases('the reply cache', (fresh) => {
  it('answers the same request at no cost, even with no budget left, and says so', async () => {
    const [{ api }, { config, calls }] = [await scenario(fresh), await fakeCompletions()];
    await api.runOnce(asking(config));
    const run = await api.runOnce(asking(config, { budgetTokens: 0 }));
    expect(outputOf(run)).toMatchObject({ reply: 'Hello', usage: { totalTokens: 0, costUsd: 0 } });
    expect([calls.length, run.usage]).toEqual([1, { totalTokens: 0, costUsd: 0 }]);
    expect(JSON.stringify(await api.steps(run))).toContain('"cached":true');
  });

  it('asks again for another request, model or workspace', async () => {
    const [{ app, api }, { config, calls }] = [await scenario(fresh), await fakeCompletions(() => ({ say: '1' }))];
    const requests = [{}, { prompt: 'Ho' }, { system: 'Be brief' }, { json: true }, { cacheSeconds: 5 }];
    for (const change of requests) await api.runOnce(asking(config, change));
    for (const change of [{ model: 'b' }, { temperature: 1 }]) await api.runOnce(asking({ ...config, ...change }));
    await (await app.workspace('Other')).runOnce(asking(config));
    expect(calls).toHaveLength(8);
  });

  it('tells pictures apart by their content', async () => {
    const [{ api }, { config, calls }] = [await scenario(fresh), await fakeCompletions()];
    const image = (last) => `data:;base64,${Buffer.concat([PNG, Buffer.from(last)]).toString('base64')}`;
    for (const last of 'aba') outputOf(await api.runOnce(asking(config, { image: image(last) })));
    expect(calls).toHaveLength(2);
  });

  it('keeps no reply that failed, is invalid or was cut off', async () => {
    const { app, api } = await scenario(fresh);
    const answers = [{ status: 400 }, { say: 'Sorry.' }, { say: '{}', finish: 'length' }];
    const { config } = await fakeCompletions(() => answers.shift());
    for (let run = 0; run < 3; run++) await api.runOnce(asking(config, { json: true }));
    expect([answers, await rowsOf(app)]).toEqual([[], []]);
  });

  it('stores no secret, and neither serves nor keeps what has expired', async () => {
    const { app, api } = await scenario(fresh);
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'sk-echoed' });
    const { config, calls } = await fakeCompletions(() => ({ say: 'It is sk-echoed' }));
    const model = { ...config, apiKey: '${credential.KEY}' };
    for (const prompt of ['Hi', 'Ho']) await api.runOnce(asking(model, { prompt }));
    const expire = { sql: 'UPDATE "CachedReply" SET "expiresAt" = ?', params: [new Date()] };
    await app.server.platform.database.sql.transact([expire]);
    await api.runOnce(asking(model));
    expect(calls).toHaveLength(3);
    expect(await rowsOf(app)).toMatchObject([{ reply: expect.stringContaining('It is [secret]') }]);
  });
});
