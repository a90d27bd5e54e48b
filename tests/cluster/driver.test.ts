import { expect, onTestFinished, test } from 'vitest';
import { connectInngest } from '@/inngest';
import { startApp, until } from '../support/app';
import { administer, describeOnPostgresql } from '../support/database';
import { ask, flow, get, line, node, post, set } from '../support/flows';
import { sendJson, serve } from '../support/loopback';
import { latch, outputOf, service } from '../support/scenario';
import { INNGEST_SETTINGS, pair } from './pair';

const ended = (api, run) => until(async () => (await api.settled(run)).endedAt, 'the end').then(() => api.settled(run));

describeOnPostgresql('the Inngest driver', (fresh) => {
  test('a run that ends within its caller’s wait never reaches Inngest, and a queued one does as ids alone', async () => {
    const { inngest, here } = await pair(fresh);
    const id = await here.publish(line([set('a', '{{ $json.secret }}')]));
    expect(outputOf(await here.run(id, { secret: 'first' }))).toBe('first');
    const queued = await here.begin(id, { secret: 'second' });
    expect(queued.status).toBe('queued');
    expect(outputOf(await here.settled(queued))).toBe('second');
    expect(inngest.received).toEqual([{ kind: 'due', runId: queued.id, workspaceId: here.id }]);
    await until(() => inngest.alive === 0, 'the function to end');
    expect(inngest.results).toEqual([{ advanced: true, ended: true, idleMs: null }]);
  });

  test('the function waits for a person, then for a timer, and ends with its run', async () => {
    const { inngest, here } = await pair(fresh);
    const nodes = [ask('ask'), node('pause', 'wait', { seconds: 3 }), set('done', 1)];
    const run = await here.runOnce(flow(nodes, 'begin>ask ask.approved>pause pause>done'));
    await until(() => inngest.waits.size === 1, 'the wait for a person');
    await here.decide(run, 'approve');
    expect(outputOf(await ended(here, run))).toBe(1);
    await until(() => inngest.alive === 0, 'the function to end');
    expect(inngest.received.map(({ kind }) => kind).slice(0, 2)).toEqual(['due', 'moved']);
  });

  test('a wake-up that is lost is sent again until the run is taken', async () => {
    const { inngest, here } = await pair(fresh);
    inngest.losing = true;
    const run = await here.begin(await here.publish(line([set('a', 1)])));
    await until(() => inngest.received.some(({ kind }) => kind === 'reminder'), 'a reminder');
    inngest.losing = false;
    expect(outputOf(await here.settled(run))).toBe(1);
  });

  test('a decision that its process never acted on is taken by another', async () => {
    const { first, here, there } = await pair(fresh);
    const run = await here.runOnce(line([ask('ask')]));
    const [{ id }] = await here.approvals(run);
    await first.server.services
      .workspace(here.id)
      .approvals.decide(id, { decision: 'approve' }, { actor: 'someone', user: null, role: null, rights: ['approve'] });
    await first.stop();
    outputOf(await ended(there, run));
  });

  test('a long run goes on in slices, and repeats nothing', async () => {
    const { inngest, here } = await pair(fresh, { sliceMs: 1 });
    const target = await service(() => new Promise((resolve) => setTimeout(resolve, 100, {})));
    const items = Array.from({ length: 25 }, (_, n) => n);
    const nodes = [
      node('each', 'for-each', { items }),
      post('send', target, { n: '{{ loop.item }}' }, { parent: 'each' }),
    ];
    outputOf(await here.runOnce(flow(nodes, 'begin>each')));
    expect(target.calls.map(({ text }) => JSON.parse(text).n)).toEqual(items);
    expect(inngest.results.filter((result) => result?.advanced).length).toBeGreaterThan(1);
  });

  test('a process that outlasts its lease is fenced off, and the run goes on elsewhere', async () => {
    const { env, here, there } = await pair(fresh);
    const held = latch();
    const [slow, after] = [await service((_, count) => (count === 1 ? held : {})), await service()];
    const id = await here.publish(line([get('read', slow), post('write', after)]));
    const run = await here.ok('POST', `/workflows/${id}/runs?wait=0.01`, {});
    await until(() => slow.calls.length, 'the read');
    const expire = `UPDATE "Run" SET "dueAt" = '2020-01-01' WHERE "fence" = 1`;
    await until(async () => (await administer(env.DATABASE_URL, expire)) && slow.calls.length === 2, 'the takeover');
    outputOf(await there.settled(run));
    held.open({});
    outputOf(await here.runOnce(line([get('read', slow)])));
    expect(after.calls).toHaveLength(1);
  });

  test('the app registers itself, and answers no call that Inngest has not signed', async () => {
    const inngest = await serve((_, response) => sendJson(response, { status: 200, ok: true }));
    const app = await startApp(
      { ...(await fresh()), ...INNGEST_SETTINGS, INNGEST_BASE_URL: inngest.url },
      connectInngest,
    );
    onTestFinished(() => app.stop());
    const { url, functions } = JSON.parse((await until(() => inngest.calls[0], 'the registration')).text);
    expect(url).toBe(`${INNGEST_SETTINGS.INNGEST_SERVE_ORIGIN}/api/inngest`);
    expect(functions).toMatchObject([{ concurrency: { key: 'event.data.workspaceId', limit: 50 } }]);
    for (const method of ['GET', 'POST', 'PUT']) {
      const headers = { 'x-inngest-signature': `t=${Math.floor(Date.now() / 1000)}&s=00` };
      const body = method === 'GET' ? undefined : '{}';
      const answer = await fetch(`${app.server.url}/api/inngest?fnId=millrace-run`, { method, headers, body });
      expect([method, answer.status]).toEqual([method, 401]);
    }
  });
});
