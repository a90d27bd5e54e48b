import { expect, test, vi } from 'vitest';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { flow, get, line, node, post } from '../support/flows';
import { errorOf, latch, outputOf, scenario, service } from '../support/scenario';

const sent = ({ calls }) => calls.map(({ text }) => JSON.parse(text).n);
const resume = (api, run) => api.ok('POST', `/runs/${run.id}/resume?wait=20`);
const sendEach = (target, config, rest) =>
  flow(
    [
      node('each', 'for-each', { items: [1, 2, 3], ...config }, rest),
      post('send', target, { n: '{{ loop.item }}' }, { parent: 'each' }),
    ],
    'begin>each',
  );

describeOnBothDatabases('writes', (fresh) => {
  test('the journal is on disk, and says so, before a write leaves', async () => {
    const { api, app } = await scenario(fresh);
    const target = await service(async () => ({
      body: await app.server.platform.database.sql.query('SELECT "body" FROM "JournalSegment"', []),
    }));
    const { body } = outputOf(await api.runOnce(line([post('pay', target)])));
    expect(JSON.stringify(body)).toContain('pay');
  });

  test.each(['/receipt', 'ftp://127.0.0.1/'])(
    'a resume asks before repeating a write that led to %s',
    async (location) => {
      const { api } = await scenario(fresh);
      const target = await service(({ method }) =>
        method === 'POST' ? { status: 303, headers: { location } } : { status: 404 },
      );
      const run = await api.runOnce(line([post('pay', target)]));
      expect(errorOf(run).code).toBe('OUTCOME_UNKNOWN');
      expect((await resume(api, run)).status).toBe('waiting');
      expect(target.calls.filter(({ method }) => method === 'POST')).toHaveLength(1);
    },
  );

  test('a write that got no answer is not retried, and a resume asks before sending it again', async () => {
    const { api } = await scenario(fresh);
    const target = await service((_, count) => (count === 1 ? 'hang up' : {}));
    const run = await api.runOnce(line([post('pay', target, {}, { onError: { retries: 3 } })]));
    expect([errorOf(run).code, target.calls.length]).toEqual(['OUTCOME_UNKNOWN', 1]);

    await resume(api, run);
    expect(await api.approvals(run)).toMatchObject([{ kind: 'outcome-unknown' }]);
    expect(errorOf(await api.decide(run, 'reject')).code).toBe('OUTCOME_UNKNOWN');
    await resume(api, run);
    expect(target.calls).toHaveLength(1);
    outputOf(await api.decide(run, 'approve'));
    expect(target.calls).toHaveLength(2);
  });

  test('an idempotent write that got no answer is retried under one key, which no other step has', async () => {
    const { api } = await scenario(fresh);
    const target = await service((_, count) => (count === 1 ? 'hang up' : {}));
    const pay = (id) =>
      node(id, 'http', { method: 'POST', url: target.url, idempotent: true }, { onError: { retries: 1 } });
    outputOf(await api.runOnce(line([pay('a'), pay('b')])));
    const [first, again, other] = target.calls.map(({ headers }) => headers['idempotency-key']);
    expect(again).toBe(first);
    expect(other).not.toBe(first);
  });

  test('an error that cannot heal is not retried', async () => {
    const { api } = await scenario(fresh);
    const target = await service(() => ({ status: 404 }));
    errorOf(await api.runOnce(line([get('a', target, { onError: { retries: 3 } })])));
    expect(target.calls).toHaveLength(1);
  });

  test('a resumed loop sends only what is left', async () => {
    const { api, app } = await scenario(fresh);
    const target = await service((_, count) => ({ status: count === 2 ? 422 : 200 }));
    const run = await api.runOnce(sendEach(target));
    expect(errorOf(run)).toMatchObject({ node: 'send', message: expect.stringContaining('each[1]/send') });
    await app.restart();
    expect(outputOf(await resume(api, run)).items).toHaveLength(3);
    expect(sent(target)).toEqual([1, 2, 2, 3]);
    expect((await api.request('POST', `/runs/${run.id}/resume`)).status).toBe(409);
  });

  test('a retried loop waits for the writes that were in flight when it failed, and repeats none', async () => {
    const { api } = await scenario(fresh);
    const [allArrived, retried] = [latch(), latch()];
    const target = await service(async ({ text }, count) => {
      if (count === 3) allArrived.open();
      if (count === 4) retried.open();
      if (JSON.parse(text).n !== 2) return retried.then(() => ({}));
      return allArrived.then(() => ({ status: count === 4 ? 200 : 503 }));
    });
    outputOf(await api.runOnce(sendEach(target, { concurrency: 3 }, { onError: { retries: 1 } })));
    expect(sent(target).sort()).toEqual([1, 2, 2, 3]);
  });

  test('a retried sub-workflow goes on from its journal', async () => {
    const { api } = await scenario(fresh);
    const [pay, flaky] = [await service(), await service((_, count) => ({ status: count === 1 ? 503 : 200 }))];
    const child = await api.publish(line([post('pay', pay), get('confirm', flaky)]));
    outputOf(await api.runOnce(line([node('sub', 'call-workflow', { workflow: child }, { onError: { retries: 1 } })])));
    expect([pay.calls.length, flaky.calls.length]).toEqual([1, 2]);
  });

  test('a write in flight when its run is cancelled lands, and its outcome is kept', async () => {
    const { api } = await scenario(fresh);
    const held = latch();
    const target = await service(() => held);
    const run = await api.begin(await api.publish(line([post('pay', target)])));
    await until(() => target.calls.length, 'the write');
    expect((await api.ok('POST', `/runs/${run.id}/cancel`)).status).toBe('cancelled');
    held.open({ body: { receipt: 7 } });
    const landed = await until(
      async () => (await api.steps(run)).find(({ node, status }) => node === 'pay' && status === 'succeeded'),
      'the outcome',
    );
    expect(landed.output.body).toEqual({ receipt: 7 });
    expect((await api.settled(run)).status).toBe('cancelled');
  });

  test('a write whose run is cancelled while its body is being made does not leave', async () => {
    const { api, app } = await scenario(fresh);
    const target = await service();
    const { id: file } = await app.server.services
      .workspace(api.id)
      .files.save('a.txt', 'text/plain', Buffer.from('A'));
    const held = latch();
    const reading = vi.spyOn(app.server.platform.files, 'read').mockReturnValue(held);
    const upload = node('upload', 'http', {
      method: 'POST',
      url: target.url,
      bodyType: 'multipart',
      files: [{ file }],
    });
    const run = await api.begin(await api.publish(line([upload])));
    await until(() => reading.mock.calls.length, 'the file to be read');
    await api.ok('POST', `/runs/${run.id}/cancel`);
    held.open(Buffer.from('A'));
    await until(() => !app.server.runtime.historyHeld(run.id), 'the step to end');
    expect(target.calls).toEqual([]);
  });

  test('a write that has left is followed to its result, although its run is cancelled meanwhile', async () => {
    const { api, app } = await scenario(fresh);
    const held = latch();
    const target = await service(({ method }) => (method === 'POST' ? held : { body: { receipt: 7 } }));
    const run = await api.begin(await api.publish(line([post('pay', target)])));
    await until(() => target.calls.length, 'the write');
    await api.ok('POST', `/runs/${run.id}/cancel`);
    held.open({ status: 303, headers: { location: '/receipt' } });
    await until(() => !app.server.runtime.historyHeld(run.id), 'the step to end');
    expect((await api.steps(run)).at(-1).output.body).toEqual({ receipt: 7 });
  });

  test('a shutdown lets the step in flight finish, and leaves the next for the next start', async () => {
    const { api, app } = await scenario(fresh);
    const held = latch();
    const [first, second] = [await service(() => held), await service()];
    const run = await api.begin(await api.publish(line([post('a', first), post('b', second)])));
    await until(() => first.calls.length, 'the first write');
    const stopped = app.stop();
    await until(
      async () => (await fetch(`${app.server.url}/api/health`).catch(() => ({}))).status !== 200,
      'the shutdown to begin',
    );
    held.open({});
    await stopped;
    expect(second.calls).toHaveLength(0);
    await app.restart();
    outputOf(await api.settled(run));
    expect([first.calls.length, second.calls.length]).toEqual([1, 1]);
  });

  test('once another claim has raised the fence, the old holder can neither write nor go on', async () => {
    const { api, app } = await scenario(fresh);
    const held = latch();
    const [first, second] = [await service(() => held), await service()];
    const run = await api.begin(await api.publish(line([post('a', first), post('b', second)])));
    await until(() => first.calls.length, 'the first write');
    const takeOver = { sql: 'UPDATE "Run" SET "fence" = "fence" + 1, "dueAt" = ?', params: [new Date(0)] };
    await app.server.platform.database.sql.transact([takeOver]);
    held.open({});
    expect((await api.settled(run)).status).toBe('waiting');
    expect(await api.approvals(run)).toMatchObject([{ kind: 'outcome-unknown', node: 'a' }]);
    expect([first.calls.length, second.calls.length]).toEqual([1, 0]);
  });
});
