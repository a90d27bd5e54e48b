import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pair } from '../cluster/pair';
import { describeOnBothDatabases, describeOnPostgresql } from '../support/database';
import { errorOf, latch, outputOf } from '../support/scenario';
import { createWorkspace, ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { asking, forgivingLoop, greedyModel, rowsOf } from './spending';

describeOnPostgresql('a cap in two processes', (fresh) => {
  test('is not passed by runs and model tests in both, and a raise in one counts at once in the other', async () => {
    const [{ first, here, there }, model] = [await pair(fresh), await greedyModel()];
    const id = await here.publish(asking(model.config));
    await here.ok('PUT', '/caps/workspace', { tokens: 5000 });
    const calls = [here, there].flatMap((api) =>
      Array.from({ length: 25 }, () => [api.run(id), api.request('POST', '/models/test', { model: model.config })]),
    );
    await Promise.all(calls.flat());
    expect(model.tokens).toBeGreaterThan(4600);
    expect(model.tokens).toBeLessThanOrEqual(5000);
    expect((await there.ok('GET', '/usage')).totalTokens).toBe(model.tokens);
    expect(await rowsOf(first, 'SELECT 1 FROM "CapHold"')).toEqual([]);

    errorOf(await there.run(id));
    await here.ok('PUT', '/caps/workspace', { tokens: 6000 });
    outputOf(await there.run(id));
  });
});

describeOnBothDatabases('a cap across kill -9', (fresh) => {
  test('counts the calls that were in flight at their most, and the sums still equal the ledger', async () => {
    const settings = { ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', MILLRACE_LOG_LEVEL: 'info' };
    const server = new ServerProcess(settings, join(settings.MILLRACE_DATA_DIR, '../server.log'));
    onTestFinished(() => server.stop());
    const api = await createWorkspace(settings, () => server.url);
    await server.start();

    let hanging = true;
    const model = await greedyModel(() => hanging && model.prompts.length > 3 && latch());
    await api.ok('PUT', '/caps/workspace', { tokens: 4000 });
    const run = await api.begin(await api.publish(forgivingLoop(model.config)));
    await until(() => model.prompts.length === 9, 'six calls in flight');
    await server.stop('SIGKILL');
    hanging = false;
    await server.start();

    expect(errorOf(await api.settled(run)).code).toBe('CAP_REACHED');
    const { used } = await api.ok('GET', '/caps/workspace');
    expect(model.tokens).toBeGreaterThan(3000);
    expect(model.tokens).toBeLessThanOrEqual(used.tokens);
    expect(used.tokens).toBeLessThanOrEqual(4000);

    const { items } = await api.ok('GET', '/usage/calls');
    const total = (name) => items.reduce((sum, call) => sum + call[name], 0);
    expect([items.length, total('estimated')]).toEqual([model.prompts.length, 6]);
    expect((await api.ok('GET', '/usage/report')).totals).toMatchObject({
      ...{ runs: 1, failedRuns: 1, calls: items.length, costUsd: expect.closeTo(total('costUsd'), 9) },
      ...{ inputTokens: total('inputTokens'), outputTokens: total('outputTokens') },
    });
  }, 90_000);
});
