import { describe, expect, it } from 'vitest';
import { timing } from '@/lib/nodes/trigger/schedule/definition';
import { ticksOf, upcoming } from '@/lib/nodes/trigger/schedule/ticks';
import { markRestored } from '@/lib/operations/restored-runs';
import { useApp } from '../api/suite';
import { pair } from '../cluster/pair';
import { describeOnBothDatabases, describeOnPostgresql } from '../support/database';
import { ask } from '../support/flows';
import { until } from '../support/until';
import { firedBy, openChannel } from './channels';

const HOUR = 3_600_000;
const SEVEN_HOURS = { by: 'interval', every: 7, unit: 'hours' };
const timesOf = (inputs) => inputs.map(({ scheduledAt }) => Date.parse(scheduledAt)).sort((a, b) => a - b);

describe('a daily schedule in Europe/Warsaw', () => {
  const local = new Intl.DateTimeFormat('sv', { timeZone: 'Europe/Warsaw', dateStyle: 'short', timeStyle: 'short' });

  it.each([
    ['0 9 * * *', '2027-03-27', ['03-27 09:00', '03-28 09:00', '03-29 09:00']],
    ['0 9 * * *', '2027-10-30', ['10-30 09:00', '10-31 09:00', '11-01 09:00']],
    ['30 2 * * *', '2027-03-27', ['03-27 02:30', '03-28 03:00', '03-29 02:30']],
    ['30 2 * * *', '2027-10-30', ['10-30 02:30', '10-31 02:30', '11-01 02:30']],
  ])('at %s ticks once a day in local time from %s, across the change of the clock', async (cron, day, expected) => {
    const ticks = await ticksOf(timing.parse({ cron, timeZone: 'Europe/Warsaw' }));
    const next = upcoming(ticks, 3, ticks.after(Date.parse(day)));
    expect(next.map((tick) => local.format(tick).slice(5))).toEqual(expected);
    // Looking back, as a server does when a tick is due or was missed, finds the same ones.
    for (const late of [0, 999, 1.5 * HOUR]) {
      for (const [index, tick] of next.entries())
        expect(ticks.latest(next[0], tick + late, 9)).toEqual(next.slice(0, index + 1));
    }
  });
});

describeOnBothDatabases('a schedule', (fresh) => {
  const suite = useApp(fresh);

  /** `rewind` leaves its row as a server would find it that was down since that tick was due. */
  async function scheduled(config, nodes = []) {
    const channel = await openChannel(suite.api, firedBy('schedule', config, nodes));
    const { sql } = suite.app.server.platform.database;
    const look = () => suite.app.server.runtime.triggers.look();
    await look();
    const [{ cursor }] = await sql.query('SELECT "cursor" FROM "Channel" WHERE "id" = ?', [channel.id]);
    async function rewind(next, more = {}) {
      const params = [JSON.stringify({ ...JSON.parse(cursor), next, ...more }), new Date(next), channel.id];
      await sql.transact([{ sql: 'UPDATE "Channel" SET "cursor" = ?, "dueAt" = ? WHERE "id" = ?', params }]);
      for (let count = 0; count < 4; count++) await look();
    }
    return { ...channel, rewind, look, nextAt: async () => Date.parse((await channel.view()).nextAt) };
  }

  it.each([
    ['latest', [2]],
    ['all', [0, 1, 2]],
    ['skip', []],
  ])('keeps gaps of 7 hours over an outage, with missed ticks set to %s', async (missed, made) => {
    const { rewind, inputs, nextAt, log } = await scheduled({ ...SEVEN_HOURS, missed, overlap: 'allow' });
    const first = Date.now() - 15 * HOUR;
    await rewind(first);
    expect(await nextAt()).toBe(first + 21 * HOUR);
    expect(timesOf(await inputs(made.length))).toEqual(made.map((count) => first + count * 7 * HOUR));
    expect((await log()).some(({ detail }) => detail.includes('missed'))).toBe(missed !== 'all');
  });

  it('runs a tick once although a crash kept its cursor from moving', async () => {
    const { rewind, runs, log } = await scheduled(SEVEN_HOURS);
    const due = Date.now();
    await rewind(due);
    await rewind(due);
    expect(await runs()).toMatchObject([{ trigger: 'schedule' }]);
    expect((await log()).map(({ outcome }) => outcome)).toEqual(['repeated', 'accepted']);
  });

  it.each([
    ['skip', 1, 1],
    ['wait', 1, 2],
    ['allow', 2, 2],
  ])('with overlap set to %s has %i runs while the last waits, and %i after it', async (overlap, during, after) => {
    const { rewind, runs, inputs, look } = await scheduled({ ...SEVEN_HOURS, overlap }, [ask('hold')]);
    await rewind(Date.now() - 1000);
    const [run] = await runs();
    await rewind(Date.now(), { runId: run.id });
    expect(await runs()).toHaveLength(during);
    await suite.api.decide(await suite.api.settled(run), 'approve');
    await look();
    expect(await inputs(after)).toHaveLength(after);
  });

  it('keeps its next tick when published again, and makes up for nothing after being off or retimed', async () => {
    const { nextAt, republish, look, change, rewind, runs } = await scheduled(SEVEN_HOURS);
    const next = await nextAt();
    await republish(firedBy('schedule', { ...SEVEN_HOURS, missed: 'all' }));
    await look();
    expect(await nextAt()).toBe(next);
    await change({ enabled: false });
    await rewind(Date.now() - 15 * HOUR);
    await change({ enabled: true });
    await look();
    expect(await nextAt()).toBeGreaterThan(next);
    await republish(firedBy('schedule', { cron: '0 0 1 1 *' }));
    await look();
    expect(await nextAt()).toBe(Date.UTC(new Date().getUTCFullYear() + 1, 0));
    expect(await runs()).toEqual([]);
  });

  it('leaves the ticks since a backup to the original', async () => {
    const { id, nextAt, look, runs } = await scheduled(SEVEN_HOURS);
    const { sql } = suite.app.server.platform.database;
    const next = await nextAt();
    const cursor = 'UPDATE "Channel" SET "cursor" = REPLACE("cursor", ?, ?) WHERE "id" = ?';
    await sql.transact([{ sql: cursor, params: [`${next}`, `${next - 15 * HOUR}`, id] }, ...markRestored()]);
    await look();
    expect(await nextAt()).toBeGreaterThanOrEqual(next);
    expect(await runs()).toEqual([]);
  });

  it.each([
    ['cron', '61 * * * *'],
    ['cron', '0 0 30 2 *'],
    ['cron', '2099-01-01T10:00:00'],
    ['timeZone', 'Mars/Olympus'],
  ])('refuses the %s %s, in a preview and at publishing', async (field, value) => {
    const preview = await suite.api.request('GET', `/schedule-preview?${new URLSearchParams({ [field]: value })}`);
    expect(preview).toMatchObject({ status: 400, body: { error: { field } } });
    await expect(suite.api.publish(firedBy('schedule', { [field]: value }))).rejects.toThrow(/CHECKS_FAILED/);
  });
});

describeOnPostgresql('a schedule on two servers', (fresh) => {
  it('gives one run for each tick', async () => {
    const { here, first, second } = await pair(fresh);
    const config = { by: 'interval', every: 1, unit: 'seconds', overlap: 'allow', missed: 'all' };
    const { runs, inputs, change, log } = await openChannel(here, firedBy('schedule', config));
    const look = () => Promise.all([first, second].map(({ server }) => server.runtime.triggers.look()));
    await until(() => look().then(async () => (await runs()).length >= 3), 'three ticks');
    await change({ enabled: false });
    const times = timesOf(await inputs(3));
    expect(times).toEqual(times.map((_, index) => times[0] + index * 1000));
    expect((await log()).filter(({ outcome }) => outcome === 'repeated')).toEqual([]);
  });
});
