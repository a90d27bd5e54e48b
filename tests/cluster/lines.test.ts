import { expect, test } from 'vitest';
import { Lines } from '@/lib/runtime/cluster/lines';
import { until } from '../support/app';
import { administer, describeOnPostgresql } from '../support/database';
import { ask, get, line, set } from '../support/flows';
import { latch, outputOf, service } from '../support/scenario';
import { pair } from './pair';

describeOnPostgresql('a line of queued runs', (fresh) => {
  test('gets reminders for its head alone, and for each other begun run one, once a later wake-up has arrived', async () => {
    const { env, inngest, here } = await pair(fresh);
    inngest.losing = true;
    const id = await here.publish(line([set('a', 1)]));
    const head = await here.begin(id);
    await until(() => inngest.received.some(({ kind }) => kind === 'reminder'), 'a reminder');
    const rest = await Promise.all(Array.from({ length: 10 }, () => here.begin(id)));
    await administer(env.DATABASE_URL, 'UPDATE "Run" SET "fence" = 2');
    const remindersOf = ({ id }) => inngest.received.filter(({ kind, runId }) => kind === 'reminder' && runId === id);

    // Each of the two processes sends one after a second, and one after three.
    await until(() => remindersOf(head).length >= 4, 'more reminders');
    expect(rest.flatMap(remindersOf)).toEqual([]);

    inngest.worker.delivered(remindersOf(head)[0], Date.now());
    await until(() => rest.every((run) => remindersOf(run).length > 0), 'the overtaken runs');
    expect(rest.flatMap(remindersOf)).toHaveLength(rest.length);
  });

  test('shares its wake-ups, runs each run once, and gives each that waits a function of its own', async () => {
    const { inngest, here } = await pair(fresh);
    const target = await service();
    const [reading, asking] = [await here.publish(line([get('read', target)])), await here.publish(line([ask('ask')]))];
    const runs = await Promise.all(Array.from({ length: 200 }, () => here.begin(reading)));
    const waiting = await Promise.all(Array.from({ length: 5 }, () => here.begin(asking)));
    for (const run of runs) outputOf(await here.settled(run));
    expect(target.calls).toHaveLength(runs.length);
    expect(inngest.received.filter(({ kind }) => kind === 'due').length).toBeLessThan(runs.length / 2);
    const isFollowed = ({ id }) => [...inngest.waits].some(({ runId }) => runId === id);
    await until(() => waiting.every(isFollowed), 'their functions');
  });

  test('is served one run at a time by each function, oldest first', async () => {
    const { inngest, here } = await pair(fresh);
    inngest.losing = true;
    const held = latch();
    const slow = await service(() => held);
    const id = await here.publish(line([get('read', slow)]));
    const runs = [await here.begin(id), await here.begin(id), await here.begin(id)];
    const serving = [inngest.worker.serveLine(here.id), inngest.worker.serveLine(here.id)];
    await until(
      () => slow.calls.length === 2 && inngest.received.some(({ kind }) => kind === 'line'),
      'a call for more',
    );
    const statuses = () => Promise.all(runs.map(async ({ id }) => (await here.ok('GET', `/runs/${id}`)).status));
    expect(await statuses()).toEqual(['running', 'running', 'queued']);
    held.open({});
    await Promise.all(serving);
    expect(await statuses()).toEqual(['succeeded', 'succeeded', 'succeeded']);
  });

  test('gives each new run to one process, and has it reminded of if that process does nothing', async () => {
    const { inngest, first, here } = await pair(fresh);
    inngest.losing = true;
    const run = await here.begin(await here.publish(line([set('a', 1)])));
    const take = () => new Lines(first.server.platform.database.sql).takeNew(here.id);
    expect([await take(), await take()]).toEqual([run.id, undefined]);
    inngest.losing = false;
    outputOf(await here.settled(run));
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
