import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { ask, flow, line, node, post } from '../support/flows';
import { latch, scenario, service } from '../support/scenario';
import { createWorkspace, ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { draftWith, ended, modelThat } from './trials';

describeOnSqlite('tests with the bundled programs', (fresh) => {
  it('go on after kill -9 with one run for each case, and still write nothing', async () => {
    const env = { ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', MILLRACE_LOG_LEVEL: 'info' };
    const server = new ServerProcess(env, join(env.MILLRACE_DATA_DIR, '../server.log'));
    const api = await createWorkspace(env, () => server.url);
    onTestFinished(() => server.stop());
    await server.start();
    const [world, killed] = [await service(), latch()];
    const model = await modelThat(async (text) => (model.requests.length > 20 ? killed.then(() => text) : text));
    const file = flow(
      [
        node('echo', 'ai-prompt', { prompt: '{{ begin.message }}' }),
        ask('check'),
        post('send', world),
        node('say', 'message', { text: '{{ echo.reply }}' }),
        node('llm', 'ai-model', model.config),
      ],
      'begin>echo llm>echo@model echo>check check.approved>send send>say',
    );
    const approvals = [{ step: 'check', decision: 'approve' }];
    const cases = Array.from({ length: 60 }, (_, at) => ({
      input: { message: `m${at}` },
      expect: { exact: `m${at}` },
      approvals,
    }));
    const id = await draftWith(api, file, cases);
    const trial = await api.ok('POST', `/workflows/${id}/trials`, {});
    await until(() => model.requests.length === 28, 'runs to be under way');
    await server.stop('SIGKILL');
    killed.open();
    await server.start();

    expect(await ended(api, trial)).toMatchObject({ status: 'finished', done: 60, passed: 60 });
    expect((await api.ok('GET', '/usage')).runs).toBe(60);
    expect(world.calls).toEqual([]);
  }, 60_000);

  it('give the command line an exit code', async () => {
    const { app, api } = await scenario(fresh);
    const env = { MILLRACE_URL: app.server.url, MILLRACE_KEY: api.apiKey };
    const cli = (...args) =>
      new Promise((resolve) =>
        execFile(process.execPath, ['dist/cli.js', 'test', 'Flow', ...args], { env }, (error, stdout) =>
          resolve({ code: error?.code ?? 0, stdout }),
        ),
      );
    const id = await draftWith(api, line([node('say', 'message', { text: 'Hello' })]), [
      {},
      { expect: { exact: 'Bye' } },
    ]);
    const [strict, lenient, wrong] = await Promise.all([cli(), cli('--pass-rate', '50'), cli('--published', '3')]);
    expect(strict.stdout).toMatch(/^✗ Case 2\n +The text must be exactly "Bye".\n.*\n1 of 2 passed \(50%\)/);
    expect([strict.code, lenient.code, wrong.code]).toEqual([1, 0, 2]);
    await api.ok('PUT', `/workflows/${id}/test-set`, { requiredPassRate: 50 });
    expect((await cli()).code).toBe(0);
  });
});
