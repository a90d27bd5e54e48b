import type { Sql } from '@/lib/platform/database';

// What drivers ask, to find the runs that need a process.

export interface DueRun {
  id: string;
  workspaceId: string;
  dueAt: number;
}

/** The runs that are due soonest, except in the given workspaces. */
export function readDue(sql: Sql, by: number, except: string[], limit: number): Promise<DueRun[]> {
  const filter = except.length > 0 ? `AND "workspaceId" NOT IN (${except.map(() => '?').join(', ')})` : '';
  return sql.query(
    `SELECT "id", "workspaceId", "dueAt" FROM "Run" WHERE "dueAt" <= ? ${filter} ORDER BY "dueAt" LIMIT ?`,
    [new Date(by), ...except, limit],
  );
}

/** The first few runs in each workspace's line, with the length of that line. */
export function readOverdue(sql: Sql, now: number, limit: number): Promise<(DueRun & { backlog: number })[]> {
  return sql.query(
    `SELECT "id", "workspaceId", "dueAt", "backlog" FROM (
      SELECT "id", "workspaceId", "dueAt", COUNT(*) OVER (PARTITION BY "workspaceId") AS "backlog",
        ROW_NUMBER() OVER (PARTITION BY "workspaceId" ORDER BY "dueAt") AS "place" FROM "Run" WHERE "dueAt" <= ?
    ) AS "overdue" WHERE "place" <= ?`,
    [new Date(now), limit],
  );
}

export function readSignalled(sql: Sql, limit: number): Promise<Omit<DueRun, 'dueAt'>[]> {
  return sql.query('SELECT DISTINCT "runId" AS "id", "workspaceId" FROM "Signal" LIMIT ?', [limit]);
}

/** How many runs have a process, how many need one, and since when. */
export async function readLoad(sql: Sql, now: number) {
  const [load] = await sql.query<{ active: number; due: number; oldest: number | null }>(
    `SELECT (SELECT COUNT(*) FROM "Run" WHERE "dueAt" > ? AND "leased" = TRUE) AS "active", COUNT(*) AS "due",
      MIN("dueAt") AS "oldest" FROM "Run" WHERE "dueAt" <= ?`,
    [new Date(now), new Date(now)],
  );
  return load;
}
