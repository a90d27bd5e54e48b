import { statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openFiller } from '@/bench/suites/scale/fill';
import { monthOf, startOf } from '@/lib/months';
import { prune } from '@/lib/operations/retention';
import { exportWorkspace } from '@/lib/operations/workspace/export';
import { removeData } from '@/lib/operations/workspace/remove';
import { allPages } from '@/lib/services/paging';
import { planInput } from '@/lib/services/plans/schema';
import { amongNewestRuns, triggersBut } from '@/lib/services/runs/newest';
import { describeOnBothDatabases, describeOnPostgresql, describeOnSqlite } from '../support/database';
import { ask, line, set } from '../support/flows';
import { scenario } from '../support/scenario';

const DAY_MS = 86_400_000;
const daysAgo = (days) => Date.now() - days * DAY_MS;

/** One workspace with this many runs from 40 to 10 days ago, and a small one beside it. */
async function crowded(fresh, count, settings?) {
  const { app, api, env } = await scenario(fresh, settings);
  const small = await app.workspace('Small');
  const [good, bad, asking] = [
    await api.runOnce(line([set('a', 1)])),
    await api.runOnce(line([set('a', '{{ $json.absent.name }}')])),
    await api.runOnce(line([ask('ok')])),
  ];
  await api.decide(asking, 'approve');
  const kinds = [
    [good, 'api'],
    [good, 'webhook'],
    [good, 'trial'],
    [bad, 'api'],
    [bad, 'chat'],
    [asking, 'form'],
  ];
  const shares = kinds.map(([run, trigger]) => ({ ...run, trigger, workspaceId: api.id }));
  const filler = await openFiller(env);
  await filler.copyRuns(shares, count, { since: daysAgo(40), until: daysAgo(10) }).finally(filler.close);
  const other = await small.runOnce(line([set('a', 1)]));
  const { platform } = app.server;
  return { app, api, env, small, good, bad, asking, other, platform, sql: platform.database.sql };
}

function filtersOf(workflowIds) {
  const periods = [{}, { since: daysAgo(30) }, { until: daysAgo(20) }, { since: daysAgo(26), until: daysAgo(25) }];
  return [undefined, ...workflowIds].flatMap((workflowId) =>
    [undefined, 'succeeded', 'failed', 'waiting'].flatMap((status) =>
      [undefined, 'chat', 'trial'].flatMap((trigger) =>
        periods.map((period) => ({ workflowId, status, trigger, ...period })),
      ),
    ),
  );
}

describeOnBothDatabases('a crowded instance', (fresh) => {
  test('lists exactly the runs that match, in order, across pages and under every filter', async () => {
    const { app, api, sql, good, bad, other } = await crowded(fresh, 120);
    const all = await sql.query('SELECT * FROM "Run" WHERE "workspaceId" = ? ORDER BY "id" DESC', [api.id]);
    const { runs } = app.server.services.workspace(api.id);
    const iso = (time) => time && new Date(time).toISOString();
    const exact = { since: all[50].createdAt, until: all[40].createdAt };
    for (const { since, until, ...equal } of [exact, ...filtersOf([good, bad, other].map((run) => run.workflowId))]) {
      const wanted = all
        .filter((run) => Object.entries(equal).every(([name, value]) => value === undefined || run[name] === value))
        .filter((run) => equal.trigger || run.trigger !== 'trial')
        .filter(({ createdAt }) => createdAt >= (since ?? 0) && createdAt < (until ?? Number.POSITIVE_INFINITY));
      const listed = [];
      for (let before; before !== null; ) {
        const page = await runs.list({ ...equal, since: iso(since), until: iso(until) }, { before, limit: 30 });
        listed.push(...page.items);
        before = page.next;
      }
      expect(listed.map(({ id }) => id)).toEqual(wanted.map(({ id }) => id));
    }
  });

  test("adds up all workspaces' statements in a few queries, to what their pages show", async () => {
    const { app, api, env, sql, good } = await crowded(fresh, 12);
    const filler = await openFiller(env);
    const shares = await filler.copyWorkspace({ ...good, workspaceId: api.id }, 140);
    const month = monthOf(daysAgo(40));
    await filler
      .copyRuns(shares, 300, { since: startOf(month) + 1, until: startOf(month) + 20 * DAY_MS })
      .finally(filler.close);
    const plan = JSON.stringify(planInput.parse({ name: 'Plan', runPriceMicros: 10_000 }));
    const period = 'INSERT INTO "PlanPeriod" VALUES (?, ?, ?, 0, ?)';
    const since = (n) => new Date(startOf(month) + (n === 0 ? 15 * DAY_MS : -1));
    await sql.transact(
      shares.map(({ workspaceId }, n) => ({ sql: period, params: [`per_${n}`, workspaceId, since(n), plan] })),
    );

    const { billing, workspace } = app.server.services;
    const items = [];
    for await (const page of allPages((request) => billing.accounts(month, request), 50)) items.push(...page);
    expect(items).toHaveLength(142);
    for (const { id, runs, totalCents } of items.slice(-4))
      expect(await workspace(id).statements.get(month)).toMatchObject({ runs, totalCents });
    const query = vi.spyOn(sql, 'query');
    const { totalCents } = await billing.overview(month);
    expect(query.mock.calls.length).toBeLessThan(40);
    expect(totalCents).toBe(items.reduce((sum, item) => sum + item.totalCents, 0));
    expect(totalCents).toBeGreaterThan(290);
  });

  test("exports and erases a small workspace without reading the others' journals", async () => {
    const { platform, sql, small, other } = await crowded(fresh, 2000);
    // A journal too long for one stretch, and one whose run a crash in retention has left it without.
    const segment = 'INSERT INTO "JournalSegment" VALUES (?, ?, ?, ?)';
    await sql.transact([
      ...Array.from({ length: 450 }, (_, n) => ({ sql: segment, params: [other.id, 10 + n, small.id, ''] })),
      { sql: segment, params: ['run_0', 0, small.id, ''] },
    ]);
    const owners = () => sql.query('SELECT "runId" FROM "JournalSegment" WHERE "workspaceId" = ?', [small.id]);
    const query = vi.spyOn(sql, 'query');
    await text(exportWorkspace(platform, small.id));
    const bodies = (await Promise.all(query.mock.results.map(({ value }) => value)))
      .flat()
      .filter((row) => row.body === '');
    expect(bodies).toHaveLength(450);
    await removeData(platform, small.id, false, new AbortController().signal);
    const rows = (await Promise.all(query.mock.results.map(({ value }) => value))).flat();
    expect(rows.filter((row) => row.workspaceId && row.workspaceId !== small.id).length).toBeLessThan(50);
    expect(await owners()).toEqual([{ runId: 'run_0' }]);
    await removeData(platform, small.id, true, new AbortController().signal);
    expect(await owners()).toEqual([]);
  });
});

describeOnSqlite('a crowded instance', (fresh) => {
  test('searches no large table whole, or by workspace alone, for a page, a sweep or a start', async () => {
    const { app, api, env, good, asking } = await crowded(fresh, 12);
    const prepare = vi.spyOn(Sqlite.prototype, 'prepare');
    onTestFinished(() => prepare.mockRestore());
    await app.restart();
    const waiting = await api.run(asking.workflowId);
    const paths = `/runs /runs?status=failed /runs?status=succeeded&workflowId=${good.workflowId} /runs?trigger=mail
      /runs/${good.id}/steps /runs/${good.id}/variables /approvals /approvals?status=closed /approvals?runId=${waiting.id}
      /usage /usage/report /usage/calls /caps /billing/statements /workflows /workflows/${good.workflowId}`;
    for (const path of paths.split(/\s+/)) await api.ok('GET', path);
    await api.decide(waiting, 'approve');
    await app.stop();

    const statements = new Set(prepare.mock.calls.map(([statement]) => statement));
    const database = new Sqlite(join(env.MILLRACE_DATA_DIR, 'millrace.db'));
    onTestFinished(() => void database.close());
    // A deleted row's children are searched for too.
    statements.add('DELETE FROM "Version" WHERE "id" = ?');
    const plans = [...statements]
      .filter((statement) => /^(SELECT|UPDATE|DELETE)/.test(statement))
      .flatMap((statement) => {
        const blanks = Array.from(statement.matchAll(/\?/g), () => null);
        const steps = database.prepare(`EXPLAIN QUERY PLAN ${statement}`).all(blanks);
        return steps.map(({ detail }) => ({ detail, statement }));
      })
      .filter(({ detail }) => /^(SCAN|SEARCH) (main\.)?(Run|JournalSegment|LedgerEntry|Approval) /.test(`${detail} `));
    const isWide = ({ detail, statement }) =>
      /^SCAN|\(workspaceId=\?\)/.test(detail) ||
      (/runId["`] = \?/.test(statement) && !detail.includes('runId')) ||
      (statement.includes(`<> 'succeeded'`) && !/status=|\(id=/.test(detail));
    expect(plans.length).toBeGreaterThan(20);
    expect(plans.filter(isWide)).toEqual([]);
  });

  test('finds the few conversations that are taken over or rated by their own indexes', async () => {
    const { app, api } = await scenario(fresh);
    const { sql } = app.server.platform.database;
    const query = vi.spyOn(sql, 'query');
    for (const [only, index] of Object.entries({ taken: 'takenBy_idx', down: 'rating_conversationId_idx' })) {
      await api.ok('GET', `/conversations?only=${only}`);
      const [statement, params] = query.mock.calls.findLast(([text]) => text.includes('FROM "Conversation"'));
      const plan = JSON.stringify(await sql.query(`EXPLAIN QUERY PLAN ${statement}`, params));
      expect([plan.includes(index), plan.includes('workspaceId_updatedAt_idx')]).toEqual([true, false]);
    }
  });

  test('gives the space of removed runs back to the file system, in small commits', async () => {
    const { app, env, platform, sql } = await crowded(fresh, 9000, { MILLRACE_KEEP_RUNS_DAYS: '5' });
    const [{ bytes }] = await sql.query('SELECT page_count * 4096 AS "bytes" FROM pragma_page_count', []);
    const transact = vi.spyOn(sql, 'transact');
    await prune(platform);
    await app.stop();
    expect(statSync(join(env.MILLRACE_DATA_DIR, 'millrace.db')).size).toBeLessThan(bytes / 4);
    expect(Math.max(...transact.mock.calls.map(([statements]) => statements.length))).toBeLessThanOrEqual(128);
  });
});

describeOnPostgresql('a crowded instance', (fresh) => {
  test('reads a few rows for a page of runs, whatever the filter', async () => {
    const { api, sql, good, bad } = await crowded(fresh, 12_000);
    const touched = (plan) =>
      (plan['Relation Name']
        ? (plan['Actual Rows'] + (plan['Rows Removed by Filter'] ?? 0)) * plan['Actual Loops']
        : 0) + (plan.Plans ?? []).reduce((sum, part) => sum + touched(part), 0);
    // A workflow or a trigger with none of the wanted status is the one case in which rows are passed over.
    const filters = filtersOf([bad.workflowId]).filter(({ status }) => status !== 'succeeded');
    for (const { trigger, ...filter } of [...filters, { workflowId: good.workflowId, status: 'succeeded' }]) {
      const triggers = trigger ? [trigger] : triggersBut('trial');
      const newest = amongNewestRuns({ ...filter, workspaceId: api.id, triggers, limit: 11 });
      const explain = `EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM "Run" WHERE ${newest.sql}`;
      const [
        {
          'QUERY PLAN': [{ Plan }],
        },
      ] = await sql.query(explain, newest.params);
      expect(touched(Plan), JSON.stringify({ trigger, ...filter })).toBeLessThan(200);
    }
  });
});
