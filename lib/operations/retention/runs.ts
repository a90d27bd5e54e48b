import type { Sql, Statement } from '@/lib/platform/database';
import { type Condition, walk } from '../walk';
import { paced } from './pace';

// A run with a signal is about to be resumed, and one that is leased may still be landing a write.
const EXPIRED = `"status" IN ('succeeded', 'failed', 'cancelled') AND "endedAt" < ? AND "leased" = FALSE
  AND NOT EXISTS (SELECT 1 FROM "Signal" WHERE "runId" = "Run"."id")`;

function deleteOrphans(table: string, { sql, params }: Condition): Statement {
  const isOrphan = `NOT EXISTS (SELECT 1 FROM "Run" WHERE "Run"."id" = "${table}"."runId")`;
  return { sql: `DELETE FROM "${table}" WHERE ${sql} AND ${isOrphan}`, params };
}

type Shrink = () => Promise<void>;

/**
 * A journal can be too large to delete at once. Its run goes first, so that nobody meets half of one, and whatever a
 * crash leaves is found by the next pass.
 */
async function removeJournals(
  sql: Sql,
  before: string | undefined,
  shrink: Shrink,
  signal?: AbortSignal,
): Promise<void> {
  const segments = walk<{ runId: string }>(sql, {
    table: 'JournalSegment',
    key: ['runId', 'sequence'],
    weigh: ['body'],
  });
  for await (const { rows, range } of paced(segments, signal)) {
    await sql.transact([deleteOrphans('JournalSegment', range)]);
    await shrink();
    if (before !== undefined && rows.some(({ runId }) => runId >= before)) return;
  }
}

/** Removes the runs that ended before the cutoff, and resolves to their number. The ledger keeps their entries. */
export async function removeRuns(sql: Sql, cutoff: Date, shrink: Shrink, signal?: AbortSignal): Promise<number> {
  type Row = { id: string; createdAt: number };
  const runs = walk<Row>(sql, { table: 'Run', key: ['id'], columns: ['createdAt'], weigh: ['output'] });
  let removed = 0;
  let firstRecent: string | undefined;
  for await (const { rows, range } of paced(runs, signal)) {
    // Ids sort by time.
    if (rows.every(({ createdAt }) => createdAt >= cutoff.getTime())) {
      firstRecent = rows[0]?.id;
      break;
    }
    const expired = await sql.query(`SELECT 1 FROM "Run" WHERE ${range.sql} AND ${EXPIRED}`, [...range.params, cutoff]);
    if (expired.length === 0) continue;
    const ofTheseRuns = { sql: '"runId" >= ? AND "runId" <= ?', params: range.params };
    await sql.transact([
      { sql: `DELETE FROM "Run" WHERE ${range.sql} AND ${EXPIRED}`, params: [...range.params, cutoff] },
      deleteOrphans('StoredValueReceipt', ofTheseRuns),
      deleteOrphans('Approval', ofTheseRuns),
      deleteOrphans('IdempotencyKey', ofTheseRuns),
    ]);
    removed += expired.length;
    await shrink();
  }
  await removeJournals(sql, firstRecent, shrink, signal);
  // A resume can arrive just as its run goes.
  await sql.transact([deleteOrphans('Signal', { sql: 'TRUE', params: [] })]);
  return removed;
}
