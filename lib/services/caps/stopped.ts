import type { Sql } from '@/lib/platform/database';
import type { StoppedRun } from './schema';

/** An ingestion goes on in a new run, after which its stopped one no longer matters. */
const INGESTION = `(SELECT MIN(i."id") FROM "KnowledgeIngestion" i
  WHERE i."workspaceId" = s."workspaceId" AND i."runId" = s."runId" AND i."state" = 'failed' AND i."name" IS NOT NULL)`;
const STOPS = `FROM "CapStop" s JOIN "Run" r ON r."id" = s."runId" JOIN "Workflow" w ON w."id" = r."workflowId"
  WHERE s."workspaceId" = ? AND s."scope" = ? AND (r."trigger" <> 'ingestion' OR ${INGESTION} IS NOT NULL)`;

/** The runs that each cap has stopped, and that nobody has resumed. */
export function createStopped(sql: Sql, workspaceId: string) {
  return {
    async count(scope: string): Promise<number> {
      const [row] = await sql.query<{ count: number }>(`SELECT COUNT(*) AS "count" ${STOPS}`, [workspaceId, scope]);
      return row?.count ?? 0;
    },

    /** In the order in which they began. */
    async list(scope: string, limit: number): Promise<StoppedRun[]> {
      const rows = await sql.query<Omit<StoppedRun, 'stoppedAt'> & { stoppedAt: number }>(
        `SELECT r."id", w."name" AS "workflowName", s."createdAt" AS "stoppedAt",
          CASE WHEN r."trigger" = 'ingestion' THEN ${INGESTION} END AS "ingestionId" ${STOPS} ORDER BY r."id" LIMIT ?`,
        [workspaceId, scope, limit],
      );
      return rows.map((row) => ({ ...row, stoppedAt: new Date(row.stoppedAt).toISOString() }));
    },
  };
}
