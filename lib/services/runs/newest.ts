import type { Param, Statement } from '@/lib/platform/database';
import { AFTER_ALL_IDS, firstIdAt } from '@/lib/platform/ids';
import { type RunStatus, TRIGGERS, type Trigger } from './schema';

export interface RunSearch {
  workspaceId: string;
  workflowId?: string | undefined;
  status?: RunStatus | undefined;
  triggers: readonly Trigger[];
  since?: number | undefined;
  until?: number | undefined;
  before?: string | undefined;
  limit: number;
}

/** A run's id is made after its start is noted, and at most this much later. */
const ID_LAG_MS = 60_000;

export const triggersBut = (...unwanted: Trigger[]) => TRIGGERS.filter((trigger) => !unwanted.includes(trigger));

/** Written so that exactly one index fits: a planner knows too little of one workspace to choose well. */
function narrowing({ workspaceId, workflowId, status, since, until }: RunSearch) {
  const terms: [sql: string, value: Param | undefined][] =
    status === undefined || status === 'succeeded'
      ? [
          workflowId === undefined ? ['"workspaceId" = ?', workspaceId] : ['"workflowId" = ?', workflowId],
          ['"status" = ?', status],
        ]
      : [
          ['"workspaceId" = ?', workspaceId],
          [`"status" = ? AND "status" <> 'succeeded'`, status],
          ['("workflowId" = ?) IS TRUE', workflowId],
        ];
  if (since !== undefined) terms.push(['"createdAt" >= ?', new Date(since)]);
  if (until !== undefined) terms.push(['"createdAt" < ?', new Date(until)]);
  const given = terms.filter(([, value]) => value !== undefined);
  return { sql: given.map(([sql]) => sql).join(' AND '), params: given.map(([, value]) => value as Param) };
}

/** A condition that is true of the newest runs that match. It reads at most `limit` of each trigger, and merges them. */
export function amongNewestRuns(search: RunSearch): Statement {
  const { workspaceId, triggers, since, until, before = AFTER_ALL_IDS, limit } = search;
  const first = since === undefined ? '' : firstIdAt('run', since);
  const late = until === undefined ? AFTER_ALL_IDS : firstIdAt('run', until + ID_LAG_MS);
  const [end = before] = [late, before].sort();
  const where = narrowing(search);
  // With `"trigger" = ?`, PostgreSQL could take this order from the primary key, and read every workspace's runs.
  // With `<`, it would expect no row, since it estimates by the first column, and might sort them all.
  const ofOne = `SELECT "id" FROM (SELECT "id" FROM "Run" WHERE ${where.sql} AND ("trigger", "id") >= (?, ?)
    AND ("trigger", "id") <= (?, ?) AND "id" <> ? ORDER BY "trigger" DESC, "id" DESC LIMIT ?) AS "some"`;
  const merged = `${triggers.map(() => ofOne).join(' UNION ALL ')} ORDER BY "id" DESC LIMIT ?`;
  return {
    sql: `"id" IN (${merged}) AND "workspaceId" || '' = ?`,
    params: [
      ...triggers.flatMap((trigger) => [...where.params, trigger, first, trigger, end, end, limit]),
      limit,
      workspaceId,
    ],
  };
}
