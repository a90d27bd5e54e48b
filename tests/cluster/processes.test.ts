import { expect, test } from 'vitest';
import { connectInngest } from '@/inngest';
import { startApp, until } from '../support/app';
import { describeOnPostgresql } from '../support/database';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { ask, flow, get, line, node, post, set, withModel } from '../support/flows';
import { sendEvents } from '../support/loopback';
import { latch, outputOf, readEvents, service } from '../support/scenario';
import { INNGEST_SETTINGS, pair } from './pair';

describeOnPostgresql('two processes', (fresh) => {
  test('a viewer on one follows the tokens and steps of a run on the other', async () => {
    const { here, there } = await pair(fresh);
    const seen = latch();
    const long = 'é😀'.repeat(5000);
    const model = await fakeCompletions((_, response) => {
      sendEvents(response, [chunk({ content: long })]);
      void seen.then(() => {
        sendEvents(response, [chunk({ content: '!' }, 'stop')]);
        response.end('data: [DONE]\n\n');
      });
    });
    const id = await here.publish(withModel(node('say', 'ai-prompt', { prompt: 'Hi' }), model.config));
    const run = await here.ok('POST', `/workflows/${id}/runs`, { stream: true });
    await until(() => model.requests.length, 'the model call');
    const events = await readEvents(there, run, { isEnough: ({ event }) => event === 'token' && seen.open() });
    expect(events.find(({ event }) => event === 'token').data).toEqual({
      address: 'say',
      channel: 'reply',
      text: long,
    });
    expect(outputOf(events.at(-1).data).reply).toBe(`${long}!`);
  });

  test('a run is cancelled, and a question answered, through the one that does not have it', async () => {
    const { here, there } = await pair(fresh);
    const [slow, after] = [await service(() => latch()), await service()];
    const id = await here.publish(
      flow([get('read', slow), ask('ask'), post('write', after)], 'begin>read begin>ask ask.approved>write'),
    );
    const run = await here.ok('POST', `/workflows/${id}/runs?wait=0.01`, {});
    const { id: approval } = await until(async () => (await there.approvals(run))[0], 'the question');
    await there.ok('POST', `/approvals/${approval}/decision`, { decision: 'approve' });
    await until(() => after.calls.length, 'the write');
    expect((await there.ok('POST', `/runs/${run.id}/cancel`)).status).toBe('cancelled');
    expect(slow.calls).toHaveLength(1);
  });

  test('one idempotency key, sent to both at once, gives one run', async () => {
    const { here, there } = await pair(fresh);
    const target = await service();
    const id = await here.publish(line([post('pay', target)]));
    const send = (api) => api.run(id, {}, { 'idempotency-key': 'order' });
    const runs = await Promise.all([here, there, here, there, here, there].map(send));
    for (const run of runs) outputOf(run);
    expect([new Set(runs.map((run) => run.id)).size, target.calls.length]).toEqual([1, 1]);
  });

  test('a budget holds for a run that moves between them', async () => {
    const { here, there } = await pair(fresh);
    const model = await fakeCompletions(() => ({ usage: { prompt_tokens: 10, completion_tokens: 990 } }));
    const say = (id) => node(id, 'ai-prompt', { prompt: 'Hi' });
    const nodes = [say('a'), ask('ask'), say('b'), node('llm', 'ai-model', model.config)];
    const run = await here.runOnce(
      flow(nodes, 'begin>a a>ask ask.approved>b llm>a@model llm>b@model', { budgetTokens: 1005 }),
    );
    expect((await there.decide(run, 'approve')).error.code).toBe('BUDGET_EXCEEDED');
    expect(model.requests).toHaveLength(1);
  });

  test('an edited variable and a revoked key reach the other', async () => {
    const { here, there, second } = await pair(fresh);
    const put = (value) => here.ok('PUT', '/variables/TONE', { type: 'text', value });
    await put('warm');
    const id = await here.publish(line([set('a', '${variable.TONE}')]));
    const spare = await here.ok('POST', '/keys', { name: 'Spare' });
    const guest = second.as({ authorization: `Bearer ${spare.key}` });
    expect(outputOf(await guest.run(id))).toBe('warm');
    await Promise.all([put('brisk'), here.ok('DELETE', `/keys/${spare.id}`)]);
    await until(async () => (await there.run(id)).output === 'brisk', 'the new value');
    await until(async () => (await guest.request('GET', '/me')).status === 401, 'the refusal');
  });

  test('they share one setup link, and one count of guesses at a password', async () => {
    const { first, second } = await pair(fresh);
    const [a, b] = [first, second].map(({ server }) => server.services.accounts);
    expect(a.setupToken).toBe(b.setupToken);
    const guess = (accounts) => accounts.verify({ email: 'owner@example.com', password: 'a wrong password' });
    for (let count = 0; count < 10; count++) await guess(count % 2 ? a : b);
    await expect(guess(a)).rejects.toMatchObject({ code: 'TOO_MANY_ATTEMPTS' });
  });

  test('a server that would not work with them is refused', async () => {
    const { env } = await pair(fresh);
    const { MILLRACE_DATA_DIR } = await fresh();
    const { INNGEST_EVENT_KEY, INNGEST_SIGNING_KEY, ...alone } = env;
    await expect(startApp(alone)).rejects.toMatchObject({ code: 'ALREADY_RUNNING' });
    await expect(startApp({ ...alone, INNGEST_EVENT_KEY })).rejects.toThrow(/Inngest needs all of/);

    const shared = { ...(await fresh()), ...INNGEST_SETTINGS, MILLRACE_VAULT_KEY: 'v'.repeat(32) };
    const connect = (platform, settings) => connectInngest(platform, { ...settings, baseUrl: inngest.url });
    const inngest = await service();
    await (await startApp(shared, connect)).stop();
    await expect(startApp({ ...shared, MILLRACE_DATA_DIR }, connect)).rejects.toThrow(/is not the data folder/);
  });
});
