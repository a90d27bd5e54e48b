import { expect, test } from 'vitest';
import { until } from '../support/app';
import { describeOnPostgresql } from '../support/database';
import { ask, line, set } from '../support/flows';
import { pair } from './pair';

describeOnPostgresql('a line of queued runs', (fresh) => {
  test('gets reminders for its head alone, and for each other run one, once a later wake-up has arrived', async () => {
    const { inngest, here } = await pair(fresh);
    inngest.losing = true;
    const id = await here.publish(line([set('a', 1)]));
    const head = await here.begin(id);
    await until(() => inngest.received.some(({ kind }) => kind === 'reminder'), 'a reminder');
    const rest = await Promise.all(Array.from({ length: 10 }, () => here.begin(id)));
    const remindersOf = ({ id }) => inngest.received.filter(({ kind, runId }) => kind === 'reminder' && runId === id);

    // Each of the two processes sends one after a second, and one after three.
    await until(() => remindersOf(head).length >= 4, 'more reminders');
    expect(rest.flatMap(remindersOf)).toEqual([]);

    inngest.worker.delivered(remindersOf(head)[0], Date.now());
    await until(() => rest.every((run) => remindersOf(run).length > 0), 'the overtaken runs');
    expect(rest.flatMap(remindersOf)).toHaveLength(rest.length);
  });

  test('moves on at a wake-up for a run that has ended', async () => {
    const { inngest, here } = await pair(fresh);
    inngest.losing = true;
    const id = await here.publish(line([set('a', 1)]));
    const [ended, queued] = [await here.run(id), await here.begin(id)];
    await until(async () => {
      expect(await inngest.worker.slice(ended.id)).toEqual({ advanced: false, ended: true, idleMs: null });
      return (await here.ok('GET', `/runs/${queued.id}`)).status === 'succeeded';
    }, 'the queued run');
  });

  test('is passed by a decision that its process never acted on', async () => {
    const { inngest, first, here } = await pair(fresh);
    inngest.losing = true;
    const run = await here.runOnce(line([ask('ask')]));
    const [{ id }] = await here.approvals(run);
    await first.server.services
      .workspace(here.id)
      .approvals.decide(id, { decision: 'approve' }, { actor: 'someone', user: null, role: null, rights: ['approve'] });
    await until(async () => (await here.settled(run)).status === 'succeeded', 'the decided run');
  });
});
