import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import type { Client } from '../support/app';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { line, node, set } from '../support/flows';
import { scenario } from '../support/scenario';
import { until } from '../support/until';
import { firedBy, openChannel } from './channels';

const breaking = set('broken', { v: '{{ $json.nothing }}' });

const UNDER_WAY = `SELECT 1 FROM "RunFailure" UNION SELECT 1 FROM "Run" WHERE "endedAt" IS NULL`;
const drained = ({ server: { runtime, platform } }) =>
  until(
    () => runtime.triggers.look().then(async () => (await platform.database.sql.query(UNDER_WAY, [])).length === 0),
    'no failures',
  );

describeOnBothDatabases('On Failure', (fresh) => {
  const suite = useApp(fresh);

  it('runs once for a failed run, across a restart and a resume, and never for a test or for itself', async () => {
    const { api, other, app } = suite;
    const orders = await api.publish(line([breaking], { name: 'Orders' }));
    const all = await openChannel(api, firedBy('on-failure', {}, [breaking], { name: 'Broken handler' }));
    const some = await openChannel(api, firedBy('on-failure', { of: [{ workflow: orders }] }));
    const foreign = await openChannel(other, firedBy('on-failure'));

    await app.server.runtime.triggers.stop();
    const failed = await api.run(orders);
    await api.runOnce(line([breaking]));
    await api.ok('POST', `/workflows/${orders}/test-runs?wait=25`);
    expect(await some.runs()).toEqual([]);
    await app.restart();
    await all.inputs(2);
    await api.ok('POST', `/runs/${failed.id}/resume`);
    await api.settled(failed);
    await drained(app);

    expect(await some.inputs(1)).toMatchObject([
      {
        run: { id: failed.id },
        workflow: { id: orders, name: 'Orders' },
        error: { code: 'MISSING_VALUE', node: 'broken' },
      },
    ]);
    expect(await all.runs()).toMatchObject([{ status: 'failed' }, { status: 'failed' }]);
    expect(await all.alerts()).toMatchObject([{ title: expect.stringContaining('started a run that failed') }]);
    expect(await foreign.runs()).toEqual([]);
  });
});

describeOnSqlite('a handler that starts a workflow over HTTP', (fresh) => {
  const calling = ({ app, apiKey }: Client, path: string, body = {}) =>
    node('call', 'http', {
      method: 'POST',
      url: app.server.url + path,
      headers: { Authorization: `Bearer ${apiKey}` },
      body,
    });
  const throughApi = (api: Client, id: string) => calling(api, `/api/v1/workflows/${id}/runs`);
  const statusesOf = async (api: Client, id: string) =>
    (await api.ok('GET', `/runs?workflowId=${id}`)).items.map(({ status }) => status);

  it('is not started again when the workflow that it starts anew fails again, by any way in', async () => {
    const { api, app } = await scenario(fresh);
    const [byApi, byChat] = [await api.publish(line([breaking])), await api.publish(line([breaking]))];
    const hook = await openChannel(api, firedBy('webhook', { proof: 'none' }, [breaking]));
    const ways = [
      [byApi, throughApi(api, byApi)],
      [byChat, calling(api, '/v1/chat/completions', { model: byChat, messages: [{ role: 'user', content: 'Hi' }] })],
      [hook.workflowId, calling(api, `/hooks/${hook.publicId}`)],
    ];
    for (const [workflow, anew] of ways) {
      const handler = await openChannel(api, firedBy('on-failure', { of: [{ workflow }] }, [anew]));
      await api.run(workflow);
      await drained(app);
      expect([await statusesOf(api, workflow), (await handler.runs()).length]).toEqual([['failed', 'failed'], 1]);
    }
  });

  it('hears again of a failure whose chain of runs left it over a day ago', async () => {
    const { api, app } = await scenario(fresh);
    const workflow = await api.publish(line([breaking]));
    const handler = await openChannel(api, firedBy('on-failure', { of: [{ workflow }] }, [set('a', 1)]));
    await api.run(workflow);
    await drained(app);
    const [{ id }] = await handler.runs();
    async function handledAfter(hours) {
      const sql = 'UPDATE "Run" SET "endedAt" = ? WHERE "id" = ?';
      await app.server.platform.database.sql.transact([{ sql, params: [new Date(Date.now() - hours * 3.6e6), id] }]);
      await api.ok('POST', `/workflows/${workflow}/runs?wait=10`, {}, { 'millrace-failure-run': id });
      await drained(app);
      return (await handler.runs()).length;
    }
    expect([await handledAfter(23), await handledAfter(25)]).toEqual([1, 2]);
  });

  it('hears once of each workflow that fails on the way round, and of a later failure as ever', async () => {
    const { api, app } = await scenario(fresh);
    const [first, second] = [await api.publish(line([breaking])), await api.publish(line([breaking]))];
    const relay = await api.publish(line([throughApi(api, first)]));
    await openChannel(api, firedBy('on-failure', { of: [{ workflow: first }] }, [throughApi(api, second)]));
    await openChannel(api, firedBy('on-failure', { of: [{ workflow: second }] }, [throughApi(api, relay)]));
    for (const rounds of [1, 2]) {
      await api.run(first);
      await drained(app);
      expect([(await statusesOf(api, first)).length, (await statusesOf(api, second)).length]).toEqual([
        2 * rounds,
        rounds,
      ]);
    }
  });
});
