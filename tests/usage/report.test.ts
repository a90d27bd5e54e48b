import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { removeRuns } from '@/lib/operations/retention/runs';
import { figuresOf } from '@/lib/services/usage/figures';
import { forecast } from '@/lib/services/usage/forecast';
import { withSumsMerged } from '@/lib/services/usage/sums';
import { refusal, useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { pastCall } from './ledger';
import { asking, price } from './spending';

describeOnBothDatabases('usage', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  const sql = () => suite.app.server.platform.database.sql;
  const enter = (statements) => sql().transact(withSumsMerged(statements.flat()));

  test('is told by workflow, model and channel, with errors, and outlasts its runs', async () => {
    const api = await suite.app.workspace();
    const model = await fakeCompletions(({ model }) => (model === 'down' ? { status: 400 } : {}));
    const priced = await api.publish(asking({ ...model.config, price }, 'Priced'));
    const [first] = [await api.run(priced), await api.run(priced)];
    await api.runOnce(asking({ ...model.config, model: 'unlisted' }, 'Unpriced'));
    await api.runOnce(asking({ ...model.config, model: 'down' }, 'Broken'));
    await api.ok('POST', '/models/test', { model: { ...model.config, price } });

    const report = await api.ok('GET', '/usage/report');
    expect(report.totals).toMatchObject({ runs: 4, failedRuns: 1, calls: 4, failedCalls: 1, inputTokens: 40 });
    expect(report.totals).toMatchObject({
      costUsd: null,
      pricedUsd: 0.000045,
      unpricedCalls: 1,
      callMs: expect.any(Number),
    });
    expect(report.days.at(-1)).toEqual({ day: report.to, ...report.totals });
    expect(report.workflows).toMatchObject([
      { name: 'Priced', runs: 2, costUsd: 0.00003 },
      { filter: { workflowId: 'none' }, runs: 0, calls: 1 },
      { name: 'Unpriced', costUsd: null },
      { name: 'Broken', failedRuns: 1, calls: 0, callMs: null },
    ]);
    expect(report.models).toMatchObject([
      { name: 'a', runs: null, calls: 3 },
      { name: 'unlisted', costUsd: null },
      { name: 'down', failedCalls: 1 },
    ]);
    expect(report.channels).toMatchObject([
      { name: 'Test key', filter: { trigger: 'api' }, runs: 4 },
      { name: 'Test key', filter: { trigger: 'none' }, calls: 1 },
    ]);
    for (const { filter, calls } of [...report.workflows, ...report.models, ...report.channels]) {
      const search = new URLSearchParams(filter);
      expect((await api.ok('GET', `/usage/report?${search}`)).totals.calls).toBe(calls);
      expect((await api.ok('GET', `/usage/calls?${search}`)).items).toHaveLength(calls);
    }
    expect((await api.ok('GET', '/usage/calls')).items.at(-1)).toMatchObject({
      ...{ runId: first.id, step: 'ask', workflowName: 'Priced', trigger: 'api', sourceName: 'Test key' },
      ...{ costUsd: 0.000015, offered: false, estimated: false, durationMs: expect.any(Number) },
    });

    expect(await removeRuns(sql(), new Date(Date.now() + 1000), async () => {})).toBe(4);
    expect((await api.ok('GET', '/usage/report')).totals).toEqual(report.totals);
    expect((await api.ok('GET', '/usage')).runs).toBe(4);
  });

  test('lists and exports every call once, across days and within one millisecond', async () => {
    const api = await suite.app.workspace();
    const midnight = Date.parse('2026-03-02');
    const times = [-86_400_001, -86_400_000, -1, -1, -1, 0, 0, 0, 0, 86_399_999, 86_400_000];
    await enter(times.map((time, index) => pastCall(api.id, midnight + time, { step: `${index}` })));
    const days = 'from=2026-03-01&to=2026-03-02';
    const steps = [];
    for (let before = ''; before !== null; ) {
      const { items, next } = await api.ok('GET', `/usage/calls?${days}&limit=2${before && `&before=${before}`}`);
      steps.push(...items.map(({ step }) => step));
      before = next;
    }
    expect(steps.join('')).toBe('987654321');
    expect((await api.ok('GET', `/usage/report?${days}`)).days.map(({ calls }) => calls)).toEqual([4, 5]);

    // More than one stretch of a day, and many batches.
    await enter(Array.from({ length: 10_001 }, (_, n) => pastCall(api.id, midnight + n * 8000)));
    const text = await (await api.send('GET', `/usage/export?${days}`)).text();
    const { data } = Papa.parse(text, { header: true, skipEmptyLines: true });
    expect([data.length, new Set(data.map(({ id }) => id)).size]).toEqual([10_010, 10_010]);
  });

  test('exports text as text, a tiny cost in full and an unknown one as nothing', async () => {
    const api = await suite.app.workspace();
    const now = Date.now();
    await enter([
      pastCall(api.id, now, { model: '=1+1,"x"', costNanos: null }),
      pastCall(api.id, now, { costNanos: 1 }),
    ]);
    const { data } = Papa.parse(await (await api.send('GET', '/usage/export')).text(), {
      header: true,
      skipEmptyLines: true,
    });
    expect(data).toMatchObject([{ costUsd: '0.000000001' }, { model: `'=1+1,"x"`, costUsd: '' }]);
  });

  test.each([
    'report?from=2026-02-30',
    'report?to=soon',
    'report?from=2026-03-02&to=2026-03-01',
    'export?from=2020-01-01',
    'calls?before=1',
    'calls?model=%00',
  ])('refuses %s', async (path) => {
    expect(await suite.api.request('GET', `/usage/${path}`)).toMatchObject(refusal(400, 'INVALID_REQUEST'));
  });
});

describe('the forecast', () => {
  const spent = (day, dollars) => ({ day, ...figuresOf({ costNanos: dollars * 1e9 }, true) });
  const week = ['03-26', '03-27', '03-28', '03-29', '03-30', '03-31', '04-01'].map((day) => spent(`2026-${day}`, 10));

  test("goes on at the last week's pace, whichever month that was in", () => {
    const { pricedUsd } = forecast([...week, spent('2026-04-02', 5)], '2025-01-01', Date.parse('2026-04-02T12:00Z'));
    expect(pricedUsd).toEqual({ soFar: 15, byMonthEnd: expect.closeTo(300) });
  });

  test("takes a new workspace's first hour as a whole day", () => {
    const { pricedUsd } = forecast([spent('2026-04-29', 6)], '2026-04-29', Date.parse('2026-04-29T01:00Z'));
    expect(pricedUsd.byMonthEnd).toBeCloseTo(6 + 47 / 4);
  });
});
