import { setImmediate as nextTurn } from 'node:timers/promises';
import { notFound } from '@/lib/errors';
import { endOf, monthOf, monthsBetween, startOf } from '@/lib/months';
import type { Sql } from '@/lib/platform/database';
import type { Page, PageRequest } from '../paging';
import { UNBILLED_TRIGGERS } from '../plans/schema';
import type { Store } from '../store';
import { dayOf } from '../usage/days';
import { describeWorkspace } from '../workspaces';
import { priceMonth, type Stop, type Stretch } from './pricing';
import type { BilledCall, StatementSummary, StatementView } from './schema';

/** Calls on a tenant's own key are paid to the provider, whatever price the tenant gave them. */
const BILLED = '"offered" = ? AND "createdAt" >= ? AND "createdAt" < ?';
const billed = (from: number, to: number) => [true, new Date(from), new Date(to)];

const RUNS = 'SUM("runs") AS "runs"';
const BILLED_RUNS = `"day" >= ? AND "day" < ? AND "trigger" NOT IN (${UNBILLED_TRIGGERS.map(() => '?').join(', ')})`;
const CALL = '"id", "createdAt", "runId", "step", "model", "inputTokens", "outputTokens", "costNanos", "estimated"';
type CallRow = Omit<BilledCall, 'createdAt' | 'estimated'> & { createdAt: number; estimated: number };

interface Change {
  since: number;
  runsBefore: number;
  plan: string | null;
}

/** Statements are sums over whole periods, with no cursor, so a row that commits late or out of order is still counted. */
export function createStatements(store: Store, sql: Sql) {
  async function stretchesOf(month: string): Promise<Stretch[]> {
    const [start, end] = [startOf(month), endOf(month)];
    const changes = await store.select<Change>('PlanPeriod', '"since", "runsBefore", "plan"');
    changes.sort((a, b) => a.since - b.since);
    const borders = [
      { since: start, runsBefore: 0, plan: changes.findLast(({ since }) => since < start)?.plan ?? null },
      ...changes.filter(({ since }) => since >= start && since < end),
    ];
    const stretches: Stretch[] = [];
    for (const [index, { since: from, runsBefore, plan }] of borders.entries()) {
      const { since: to, runsBefore: runsAtEnd } = borders[index + 1] ?? { since: end, runsBefore: 0 };
      const [days] = await store.select<{ runs: number | null }>('RunDay', RUNS, BILLED_RUNS, [
        dayOf(from),
        dayOf(to),
        ...UNBILLED_TRIGGERS,
      ]);
      const [ledger] = await store.select<{ calls: number; nanos: number | null }>(
        'LedgerEntry',
        'COUNT(*) AS "calls", SUM("costNanos") AS "nanos"',
        BILLED,
        billed(from, to),
      );
      const runs = (days?.runs ?? 0) - runsBefore + runsAtEnd;
      const [calls, modelNanos] = [ledger?.calls ?? 0, ledger?.nanos ?? 0];
      stretches.push({ from, to, plan: plan === null ? null : JSON.parse(plan), runs, calls, modelNanos });
      // SQLite answers on this thread, and runs must get their turn between long sums.
      await nextTurn();
    }
    return stretches;
  }

  async function get(month: string): Promise<StatementView> {
    if (startOf(month) > Date.now()) throw notFound('statement');
    const stretches = await stretchesOf(month);
    const sum = (name: 'runs' | 'calls' | 'modelNanos') => stretches.reduce((total, part) => total + part[name], 0);
    const { id, name } = await describeWorkspace(store);
    return {
      workspace: { id, name },
      month,
      open: month === monthOf(Date.now()),
      runs: sum('runs'),
      calls: sum('calls'),
      modelNanos: sum('modelNanos'),
      ...priceMonth(month, stretches, await store.select<Stop>('BillingStop', '"since", "until"')),
    };
  }

  return {
    get,

    /** Newest first, back to the month in which the workspace was made. */
    async list({ before, limit }: PageRequest): Promise<Page<StatementSummary>> {
      const [workspace] = await store.select<{ createdAt: number }>('Workspace', '"createdAt"');
      const all = monthsBetween(workspace?.createdAt ?? Date.now(), Date.now()).reverse();
      const months = all.filter((month) => before === undefined || month < before);
      const items: StatementSummary[] = [];
      for (const month of months.slice(0, limit)) {
        const { workspace, periods, ...summary } = await get(month);
        items.push(summary);
      }
      return { items, next: months.length > limit ? (items.at(-1)?.month ?? null) : null };
    },

    /** The calls that a statement bills, newest first. */
    async calls(month: string, { before, limit }: PageRequest): Promise<Page<BilledCall>> {
      const [, time = endOf(month), id = ''] = /^(\d{1,14})-(\w+)$/.exec(before ?? '') ?? [];
      const last = Math.min(Number(time), endOf(month));
      const rows = await sql.query<CallRow>(
        `SELECT ${CALL} FROM "LedgerEntry" WHERE "workspaceId" = ? AND ${BILLED} AND ("createdAt" < ? OR "id" < ?)
          ORDER BY "createdAt" DESC, "id" DESC LIMIT ?`,
        [store.workspaceId, ...billed(startOf(month), Math.min(last + 1, endOf(month))), new Date(last), id, limit + 1],
      );
      const end = rows.length > limit ? rows[limit - 1] : undefined;
      return {
        items: rows.slice(0, limit).map((row) => ({
          ...row,
          createdAt: new Date(row.createdAt).toISOString(),
          costNanos: row.costNanos ?? 0,
          estimated: Boolean(row.estimated),
        })),
        next: end ? `${end.createdAt}-${end.id}` : null,
      };
    },
  };
}

export type Statements = ReturnType<typeof createStatements>;
