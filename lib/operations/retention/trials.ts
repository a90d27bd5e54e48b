import type { Sql } from '@/lib/platform/database';
import { walk } from '../walk';
import { paced } from './pace';

const isGone = (column: string) => `NOT EXISTS (SELECT 1 FROM "Run" WHERE "Run"."id" = "TrialResult"."${column}")`;
const IS_REPLAY = `EXISTS (SELECT 1 FROM "Trial" WHERE "Trial"."id" = "trialId" AND "kind" = 'replay')`;

/** A result quotes its run, and a replay's the real run too. When either is gone, only passed or failed is left. */
export async function emptyResults(sql: Sql, signal?: AbortSignal): Promise<void> {
  const results = walk(sql, { table: 'TrialResult', key: ['trialId', 'subject'], weigh: ['verdict'] });
  for await (const { range } of paced(results, signal)) {
    const empty = `UPDATE "TrialResult" SET "verdict" = '{}', "runId" = NULL,
      "name" = CASE WHEN ${IS_REPLAY} THEN "subject" ELSE "name" END
      WHERE ${range.sql} AND "verdict" <> '{}'
      AND ("runId" IS NOT NULL AND ${isGone('runId')} OR ${IS_REPLAY} AND ${isGone('subject')})`;
    await sql.transact([{ sql: empty, params: range.params }]);
  }
}
