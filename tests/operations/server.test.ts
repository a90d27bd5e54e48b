import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from '@auth/core/jwt';
import { expect, test } from 'vitest';
import { sessionCookie } from '@/lib/api/session';
import { until } from '../support/app';
import { endChildren } from '../support/children';
import { describeOnBothDatabases } from '../support/database';
import { flow, line, node, post, set } from '../support/flows';
import { latch, outputOf, scenario, service } from '../support/scenario';
import { cli, launch, refusal, reopen, startProcess } from './processes';

describeOnBothDatabases('the server as a process', (fresh) => {
  test('lets a step in flight finish on SIGTERM, and leaves the next to the next start', async () => {
    const { app, api, env } = await scenario(fresh);
    const answer = latch();
    const target = await service(() => answer.then(() => ({})));
    const id = await api.publish(line([post('first', target, { n: 1 }), post('second', target, { n: 2 })]));
    await app.stop();

    const server = await startProcess(env);
    const request = { method: 'POST', headers: { authorization: `Bearer ${api.apiKey}` } };
    const run = await (await fetch(`${server.url}/api/v1/workflows/${id}/runs`, request)).json();
    await until(() => target.calls.length, 'the write');
    server.child.kill('SIGTERM');
    await until(() => server.said.stderr.includes('Stopping'), 'the signal');
    answer.open();
    expect([(await server.ended).code, target.calls.length]).toEqual([0, 1]);

    await app.restart();
    outputOf(await api.settled(run));
    expect(target.calls.map(({ text }) => text)).toEqual(['{"n":1}', '{"n":2}']);
  });

  test.each([
    ['text-splitter', 'document-parser', 'out'],
    ['guardrail', 'calculator', 'pass'],
  ])('does a %s again when the signal that stops the server ends its process too', async (type, program, port) => {
    const { app, api, env } = await scenario(fresh);
    const id = await api.publish(flow([node('a', type), set('b', 'Done')], `begin>a a.${port}>b`));
    await app.stop();

    const server = await startProcess(env);
    const body = JSON.stringify({ input: { text: 'Sent on time. '.repeat(200_000) } });
    const request = { method: 'POST', headers: { authorization: `Bearer ${api.apiKey}` }, body };
    const answer = fetch(`${server.url}/api/v1/workflows/${id}/runs`, request).then((started) => started.json());
    await endChildren(server.child.pid, program);
    const run = await answer;
    server.child.kill('SIGTERM');
    expect((await server.ended).code).toBe(0);

    await app.restart();
    expect(outputOf(await api.settled(run))).toBe('Done');
  });

  test('stops in good order although nobody reads its log any more', async () => {
    const { child } = await startProcess(await fresh());
    const exit = once(child, 'exit');
    child.stderr.destroy();
    child.kill('SIGTERM');
    expect(await exit).toEqual([0, null]);
  });

  test('does not start without its vault key, and makes no new one', async () => {
    const env = await fresh();
    await cli(env, ['workspace', 'list']);
    const key = join(env.MILLRACE_DATA_DIR, 'vault.key');
    rmSync(key);
    const ended = await launch('server', { ...env, PORT: '0' }).ended;
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining(`missing. Put that key in ${key}`) });
    expect(existsSync(key)).toBe(false);
  });

  test('refuses a second server on its data folder, and serves a workspace that the CLI creates', async () => {
    const env = await fresh();
    const { url } = await startProcess(env);
    const second = await launch('server', { ...env, PORT: '0' }).ended;
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('Another Millrace server is using') });

    const { workspaceId, apiKey } = JSON.parse(await cli(env, ['workspace', 'create', 'Sales', '--json']));
    const me = await fetch(`${url}/api/v1/me`, { headers: { authorization: `Bearer ${apiKey}` } });
    expect((await me.json()).workspace).toMatchObject({ id: workspaceId, name: 'Sales' });
  });

  test('takes a password that the CLI resets, and ends the sessions of the old one', async () => {
    const env = await fresh();
    const { app } = await reopen(env, {});
    const { accounts } = app.server.services;
    const account = { email: 'operator@example.com', password: 'the old password' };
    await accounts.setUp({ ...account, name: 'Operator', token: accounts.setupToken });
    async function signIn(password) {
      const { id } = await accounts.verify({ ...account, password });
      const { name } = sessionCookie(undefined);
      const token = await encode({ token: { sub: id }, secret: app.server.platform.keys.session, salt: name });
      return async () => (await app.as({ cookie: `${name}=${token}` }).request('GET', '/me')).status;
    }
    const oldSession = await signIn(account.password);

    expect(await refusal(env, ['password', 'reset', account.email], 'short\n')).toContain('at least 8');
    expect(await refusal(env, ['password', 'reset', 'nobody@example.com'], 'long enough\n')).toContain('No such');
    expect(await oldSession()).toBe(200);
    await cli(env, ['password', 'reset', 'Operator@example.com'], 'the new password\n');
    expect([await oldSession(), await accounts.verify(account)]).toEqual([401, undefined]);
    expect(await (await signIn('the new password'))()).toBe(200);
  });
});
