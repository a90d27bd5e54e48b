import { setImmediate as nextTurn } from 'node:timers/promises';
import { notFound } from '@/lib/errors';
import { endOf, startOf } from '@/lib/months';
import type { Param, Sql } from '@/lib/platform/database';
import { oneOf } from '@/lib/platform/one-of';
import { UNBILLED_TRIGGERS } from '../plans/schema';
import { dayOf } from '../usage/days';
import { priceMonth, type Stop, type Stretch } from './pricing';

/** Calls on a tenant's own key are paid to the provider, whatever price the tenant gave them. */
export const BILLED = '"offered" = ? AND "createdAt" >= ? AND "createdAt" < ?';
export const billed = (from: number, to: number) => [true, new Date(from), new Date(to)];

const BILLED_RUNS = `"day" >= ? AND "day" < ? AND "trigger" NOT IN (${UNBILLED_TRIGGERS.map(() => '?').join(', ')})`;
const EACH = 'GROUP BY "workspaceId"';

type Owned<Row> = Row & { workspaceId: string };

interface Change {
  since: number;
  runsBefore: number;
  plan: string | null;
}

/** The parts of a month between changes of plan. `runs` begins as what the days at their ends add or take away. */
function stretchesOf(month: string, changes: Change[]): Stretch[] {
  const [start, end] = [startOf(month), endOf(month)];
  const borders = [
    { since: start, runsBefore: 0, plan: changes.findLast(({ since }) => since < start)?.plan ?? null },
    ...changes.filter(({ since }) => since >= start && since < end),
  ];
  return borders.map(({ since: from, runsBefore, plan }, index) => {
    const { since: to, runsBefore: runsAtEnd } = borders[index + 1] ?? { since: end, runsBefore: 0 };
    return { from, to, plan: JSON.parse(plan ?? 'null'), runs: runsAtEnd - runsBefore, calls: 0, modelNanos: 0 };
  });
}

/**
 * Prices a month for some workspaces at once. These are sums over whole periods, with no cursor, so a row that commits
 * late or out of order is still counted.
 */
export async function priceMonths(sql: Sql, workspaceIds: string[], month: string) {
  if (startOf(month) > Date.now()) throw notFound('statement');
  if (workspaceIds.length === 0) return [];

  async function read<Row>(ids: string[], what: string, rest = '', params: Param[] = []) {
    const theirs = oneOf('workspaceId', ids);
    const text = `SELECT "workspaceId", ${what} WHERE ${theirs.sql} ${rest}`;
    const rows = await sql.query<Owned<Row>>(text, [...theirs.params, ...params]);
    return (id: string) => rows.filter(({ workspaceId }) => workspaceId === id);
  }

  const changesOf = await read<Change>(
    workspaceIds,
    '"since", "runsBefore", "plan" FROM "PlanPeriod"',
    'ORDER BY "since", "id"',
  );
  const stopsOf = await read<Stop>(workspaceIds, '"since", "until" FROM "BillingStop"');
  const months = workspaceIds.map((id) => ({ id, stretches: stretchesOf(month, changesOf(id)) }));

  // Most have one stretch, the whole month, and are summed together.
  const periods = new Map<string, { from: number; to: number; parts: [id: string, stretch: Stretch][] }>();
  for (const { id, stretches } of months) {
    for (const stretch of stretches) {
      const { from, to } = stretch;
      const period = periods.get(`${from} ${to}`) ?? { from, to, parts: [] };
      periods.set(`${from} ${to}`, period);
      period.parts.push([id, stretch]);
    }
  }
  for (const { from, to, parts } of periods.values()) {
    const ids = parts.map(([id]) => id);
    const daysOf = await read<{ runs: number }>(
      ids,
      'SUM("runs") AS "runs" FROM "RunDay"',
      `AND ${BILLED_RUNS} ${EACH}`,
      [dayOf(from), dayOf(to), ...UNBILLED_TRIGGERS],
    );
    const ledgerOf = await read<{ calls: number; nanos: number | null }>(
      ids,
      'COUNT(*) AS "calls", SUM("costNanos") AS "nanos" FROM "LedgerEntry"',
      `AND ${BILLED} ${EACH}`,
      billed(from, to),
    );
    for (const [id, stretch] of parts) {
      const [ledger] = ledgerOf(id);
      stretch.runs += daysOf(id)[0]?.runs ?? 0;
      stretch.calls = ledger?.calls ?? 0;
      stretch.modelNanos = ledger?.nanos ?? 0;
    }
    // SQLite answers on this thread, and runs must get their turn between long sums.
    await nextTurn();
  }

  return months.map(({ id, stretches }) => {
    const sum = (name: 'runs' | 'calls' | 'modelNanos') => stretches.reduce((total, part) => total + part[name], 0);
    return {
      runs: sum('runs'),
      calls: sum('calls'),
      modelNanos: sum('modelNanos'),
      ...priceMonth(month, stretches, stopsOf(id)),
    };
  });
}
