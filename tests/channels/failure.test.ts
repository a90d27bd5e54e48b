import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { ask, line, post, set } from '../support/flows';
import { service } from '../support/scenario';
import { until } from '../support/until';
import { firedBy, openChannel } from './channels';

const breaking = set('broken', { v: '{{ $json.nothing }}' });

describeOnBothDatabases('On Failure', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  const stored = () => suite.app.server.platform.database.sql.query('SELECT 1 FROM "RunFailure"', []);
  const drained = () =>
    until(
      () => suite.app.server.runtime.triggers.look().then(async () => (await stored()).length === 0),
      'no failures',
    );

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
    await drained();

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

  it('ends the loop of a handler that starts the failing workflow anew, says so, and hears of the next failure', async () => {
    const api = await suite.app.workspace();
    const orders = await api.publish(line([breaking], { name: 'Orders' }));
    let restarts = true;
    const relay = await service(async () => ({ body: restarts ? await api.run(orders) : {} }));
    const handler = await openChannel(api, firedBy('on-failure', {}, [post('again', relay)], { name: 'Retrier' }));

    await api.run(orders);
    await until(async () => {
      await suite.app.server.runtime.triggers.look();
      return (await handler.alerts()).length > 0;
    }, 'an alert');
    await drained();
    expect(await handler.runs()).toHaveLength(51);
    const [last] = (await api.ok('GET', `/runs?workflowId=${orders}`)).items;
    expect(await handler.alerts()).toMatchObject([{ body: expect.stringContaining(last.id) }]);
    expect(await handler.log()).toContainEqual(
      expect.objectContaining({ outcome: 'failed', detail: expect.stringContaining(last.id) }),
    );

    restarts = false;
    const next = await api.run(orders);
    expect((await handler.inputs(52)).at(-1).run.id).toBe(next.id);
  });

  it('starts for every failure of an outage, also while its earlier runs wait for a person', async () => {
    const api = await suite.app.workspace();
    const orders = await api.publish(line([breaking], { name: 'Orders' }));
    const handler = await openChannel(api, firedBy('on-failure', {}, [post('tell', await service()), ask('seen')]));
    for (let count = 1; count <= 60; count++) {
      await api.run(orders);
      await drained();
      await api.settled((await handler.runs()).at(-1));
    }
    expect(await handler.runs()).toHaveLength(60);
    expect(await handler.alerts()).toEqual([]);
  });
});
