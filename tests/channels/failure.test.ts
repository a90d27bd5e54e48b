import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { line, set } from '../support/flows';
import { until } from '../support/until';
import { firedBy, openChannel } from './channels';

const breaking = set('broken', { v: '{{ $json.nothing }}' });

describeOnBothDatabases('On Failure', (fresh) => {
  const suite = useApp(fresh);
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
});
