import { setImmediate as nextTurn } from 'node:timers/promises';
import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import type { Sql } from '@/lib/platform/database';
import { DAY_MS } from '@/lib/time';
import type { Store } from '../store';
import { narrowedBy, sumsWithin } from './filter';
import { nameOf, namesIn } from './names';
import type { CallView, UsageFilter } from './schema';

/** A day is read in stretches of about this many of the workspace's calls, however few of them the filter takes. */
const STRETCH_CALLS = 10_000;

const COLUMNS = `"id", "createdAt", "workflowId", "runId", "step", "trigger", "source", "provider", "model", "offered",
  "inputTokens", "outputTokens", "costNanos", "estimated", "durationMs"`;

type Row = Omit<CallView, 'createdAt' | 'offered' | 'estimated' | 'costUsd' | 'workflowName' | 'sourceName'> &
  Record<'createdAt' | 'offered' | 'estimated', number> & { costNanos: number | null };

// Spelled out, since spreading a driver's row costs more than reading it.
function viewOf(row: Row, names: Map<string, string>): CallView {
  const { workflowId, source, costNanos } = row;
  return {
    id: row.id,
    createdAt: new Date(row.createdAt).toISOString(),
    workflowId,
    workflowName: workflowId && nameOf(workflowId, names),
    runId: row.runId,
    step: row.step,
    trigger: row.trigger,
    source,
    sourceName: source && nameOf(source, names),
    provider: row.provider,
    model: row.model,
    offered: Boolean(row.offered),
    inputTokens: row.inputTokens,
    outputTokens: row.outputTokens,
    costUsd: costNanos === null ? null : costNanos / NANOS_PER_DOLLAR,
    estimated: Boolean(row.estimated),
    durationMs: row.durationMs,
  };
}

export const cursorOf = ({ createdAt, id }: CallView) => `${Date.parse(createdAt)}.${id}`;

function parseCursor(cursor: string): { time: number; id: string } {
  const [, time, id] = /^(\d{1,14})\.([\w-]+)$/.exec(cursor) ?? [];
  if (time && id) return { time: Number(time), id };
  const details = { field: 'before' };
  throw new MillraceError('INVALID_REQUEST', 'before: Give the `next` of the previous page.', { details });
}

/** The sums say which days have a call that matches, so the ledger needs no index for each filter. Newest first. */
async function* stretchesOf(sql: Sql, workspaceId: string, filter: UsageFilter) {
  const where = sumsWithin(filter, workspaceId);
  const days = await sql.query<{ day: string }>(
    `SELECT "day" FROM "CallDay" WHERE ${where.sql} GROUP BY "day" HAVING SUM("calls") > 0 ORDER BY "day" DESC`,
    where.params,
  );
  for (const { day } of days) {
    const count = 'SELECT SUM("calls") AS "calls" FROM "CallDay" WHERE "workspaceId" = ? AND "day" = ?';
    const [all] = await sql.query<{ calls: number }>(count, [workspaceId, day]);
    const length = Math.ceil(DAY_MS / Math.max(1, Math.ceil((all?.calls ?? 0) / STRETCH_CALLS)));
    const first = Date.parse(day);
    for (let end = first + DAY_MS; end > first; end -= length) yield { start: Math.max(first, end - length), end };
  }
}

/** The ledger's rows, newest first, in batches of at most `size`. Other work gets a turn between them. */
export async function* readCalls(store: Store, sql: Sql, filter: UsageFilter, size: number, before?: string) {
  let cursor = before === undefined ? undefined : parseCursor(before);
  const names = await namesIn(store);
  const where = narrowedBy(filter, store.workspaceId);
  const select = `SELECT ${COLUMNS} FROM "LedgerEntry" WHERE ${where.sql} AND "createdAt" >= ? AND "createdAt" <= ?
    AND ("createdAt" < ? OR "id" < ?) ORDER BY "createdAt" DESC, "id" DESC LIMIT ?`;
  for await (const { start, end } of stretchesOf(sql, store.workspaceId, filter)) {
    if (!cursor || cursor.time >= end) cursor = { time: end, id: '' };
    while (cursor.time >= start) {
      const until: Date = new Date(cursor.time);
      const rows: Row[] = await sql.query(select, [...where.params, new Date(start), until, until, cursor.id, size]);
      if (rows.length > 0) yield rows.map((row) => viewOf(row, names));
      await nextTurn();
      const last = rows[size - 1];
      if (!last) break;
      cursor = { time: last.createdAt, id: last.id };
    }
  }
}
