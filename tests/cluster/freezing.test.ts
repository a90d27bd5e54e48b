import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LEASE_MS } from '@/lib/runtime/lease';
import { describeOnSqlite } from '../support/database';
import { line, post } from '../support/flows';
import { outputOf, scenario, service } from '../support/scenario';

/** To a process, a freeze is a leap of its clock. This one comes as it first connects to the port. */
function freezeOnConnecting(port) {
  const { now } = Date;
  function leap({ connectParams }) {
    if (Number(connectParams.port) === port) vi.spyOn(Date, 'now').mockImplementation(() => now() + LEASE_MS + 1);
  }
  subscribe('undici:client:beforeConnect', leap);
  onTestFinished(() => {
    unsubscribe('undici:client:beforeConnect', leap);
    vi.restoreAllMocks();
  });
}

describeOnSqlite('a process that is frozen past its lease', (fresh) => {
  test('while it connects does not send the write, which a person may since have had sent again', async () => {
    const { api } = await scenario(fresh);
    const target = await service();
    freezeOnConnecting(target.port);
    const run = await api.runOnce(line([post('pay', target)]));
    expect(target.calls).toEqual([]);
    expect(await api.approvals(run)).toMatchObject([{ kind: 'outcome-unknown' }]);
    outputOf(await api.decide(run, 'approve'));
    expect(target.calls).toHaveLength(1);
  });
});
