import { randomBytes } from 'node:crypto';
import { RUN } from '@/lib/engine/address';
import { History } from '@/lib/engine/history';
import type { Sql, Statement } from '@/lib/platform/database';
import { UNSTARTED } from '@/lib/services/knowledge/placements';

/** A failed run counts, since it can be resumed. */
export const MAY_GO_ON = `"status" NOT IN ('succeeded', 'cancelled')`;

/** A vector service holds what the original has written since. So each store fills a new namespace. */
function refillStores(): Statement[] {
  const atService = `"config" LIKE '%"url":%'`;
  return [
    {
      sql: `UPDATE "KnowledgeBackend" SET "id" = "id" || ?, "progress" = ? WHERE ${atService} AND "role" <> 'retired'`,
      params: [randomBytes(4).toString('hex'), JSON.stringify(UNSTARTED)],
    },
    {
      sql: `UPDATE "KnowledgeStore" SET "dueAt" = ? WHERE "id" IN (SELECT "storeId" FROM "KnowledgeBackend" WHERE ${atService})`,
      params: [new Date()],
    },
  ];
}

/** Makes every run that may have gone on elsewhere ask before each of its writes. No server may be using the database. */
export function markRestored(): Statement[] {
  const history = new History(Date.now);
  // The entry names no value, so the same segment fits at the end of any journal.
  history.add('restored', RUN, undefined);
  return [
    {
      sql: `INSERT INTO "JournalSegment" ("runId", "sequence", "workspaceId", "body")
        SELECT "id", (SELECT MAX("sequence") + 1 FROM "JournalSegment" WHERE "runId" = "Run"."id"), "workspaceId", ?
        FROM "Run" WHERE ${MAY_GO_ON}`,
      params: [history.segments.take() ?? null],
    },
    // Woken, a run replaces its open question about a write with one that mentions the backup.
    {
      sql: `UPDATE "Run" SET "dueAt" = ?
        WHERE "id" IN (SELECT "runId" FROM "Approval" WHERE "status" = 'open' AND "kind" = 'outcome-unknown')`,
      params: [new Date()],
    },
    ...refillStores(),
    // The original has dealt with the ticks and failures since the backup.
    {
      sql: `UPDATE "Channel" SET "cursor" = NULL, "openedAt" = ?, "dueAt" = ? WHERE "kind" = 'schedule' AND "live"`,
      params: [new Date(), new Date()],
    },
    { sql: 'DELETE FROM "RunFailure"', params: [] },
    // A mailbox catches up, since nobody may have read its mail. Those runs ask too.
    { sql: 'UPDATE "Channel" SET "restoredAt" = ?', params: [new Date()] },
  ];
}

/** Resolves to the number of runs that will ask. */
export async function doubtRuns(sql: Sql): Promise<number> {
  await sql.transact(markRestored());
  const [row] = await sql.query<{ count: number }>(`SELECT COUNT(*) AS "count" FROM "Run" WHERE ${MAY_GO_ON}`, []);
  return row?.count ?? 0;
}
