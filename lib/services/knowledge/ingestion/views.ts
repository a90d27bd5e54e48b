import { notFound } from '@/lib/errors';
import type { Origin, Progress } from '@/lib/nodes/ingestion/shapes';
import type { Param } from '@/lib/platform/database';
import { sourceIdOf } from '../editions';
import type { Scope } from '../scope';
import type { StoreRow } from '../stores';
import type { ActivityView, IngestionView } from './schema';
import { spentBy, type Used, usageOf } from './spending';

type Row = Omit<IngestionView, 'origin' | 'progress' | 'usage' | 'endedAt' | 'nextAt'> &
  Used & { origin: string; progress: string | null; endedAt: number | null; dueAt: number | null };

const FROM = `FROM "KnowledgeIngestion" i LEFT JOIN "Run" r ON r."id" = "runId" AND "state" = 'running'`;
const HELD = `FROM "KnowledgePage" p JOIN "KnowledgeEdition" e ON e."sourceId" = p."sourceId" AND e."state" = 'live'
  WHERE "ingestionId" = i."id"`;
const STATUS = `CASE WHEN "state" <> 'running' AND i."dueAt" <= ? THEN 'queued' ELSE "state" END`;
const ofLatestRun = (column: string) =>
  `CASE WHEN "state" <> 'running' THEN i."${column}" WHEN r."id" IS NULL THEN 0 ELSE r."${column}" END AS "${column}"`;

const SELECT = `SELECT i."id", "storeId", "name", "origin", ${STATUS} AS "status", "runId", i."error", "progress",
  i."endedAt", i."dueAt", ${ofLatestRun('totalTokens')}, ${ofLatestRun('costNanos')},
  (SELECT COUNT(*) ${HELD}) AS "sources", (SELECT COALESCE(SUM("chunks"), 0) ${HELD}) AS "chunks",
  (SELECT COUNT(p."error") FROM "KnowledgePage" p WHERE "ingestionId" = i."id") AS "failedPages"
  ${FROM} WHERE i."workspaceId" = ? AND "name" IS NOT NULL
  AND (SELECT s."name" FROM "KnowledgeStore" s WHERE s."id" = "storeId") IS NOT NULL`;

/** A document's chunks are written as they are embedded, out of sight, so they can be counted. */
async function embedded({ sql }: Scope, { storeId, name }: Row): Promise<Progress | null> {
  const text = `SELECT "chunks" AS "total", (SELECT COUNT(*) FROM "KnowledgeChunk" WHERE "editionId" = e."id") AS "done"
    FROM "KnowledgeEdition" e WHERE "sourceId" = ? AND "state" = 'staged' ORDER BY "id" DESC LIMIT 1`;
  return (await sql.query<Progress>(text, [sourceIdOf(storeId, name)]))[0] ?? null;
}

async function viewOf(scope: Scope, row: Row): Promise<IngestionView> {
  const { totalTokens: _, costNanos: __, dueAt, endedAt, ...shown } = row;
  const origin: Origin = JSON.parse(row.origin);
  const [isQueued, isRunning] = [row.status === 'queued', row.status === 'running'];
  const time = (at: number | null) => (at === null ? null : new Date(at).toISOString());
  return {
    ...shown,
    origin,
    error: isQueued ? null : row.error,
    progress: isRunning && origin.kind !== 'site' ? await embedded(scope, row) : JSON.parse(row.progress ?? 'null'),
    usage: usageOf(row),
    endedAt: time(endedAt),
    nextAt: isQueued ? null : time(dueAt),
  };
}

export async function selectViews(scope: Scope, rest: string, ...params: Param[]): Promise<IngestionView[]> {
  const rows = await scope.sql.query<Row>(`${SELECT} AND ${rest}`, [new Date(), scope.workspaceId, ...params]);
  return Promise.all(rows.map((row) => viewOf(scope, row)));
}

export const withStatus = (status: string): [string, ...Param[]] => [`${STATUS} = ?`, new Date(), status];

export async function viewById(scope: Scope, id: string): Promise<IngestionView> {
  const [view] = await selectViews(scope, 'i."id" = ?', id);
  if (!view) throw notFound('ingestion');
  return view;
}

export async function activityOf({ sql }: Scope, store: StoreRow): Promise<ActivityView> {
  type Totals = Record<'count' | 'tokens' | 'nanos' | 'unpriced', number> & { shown: string };
  const text = `SELECT ${STATUS} AS "shown", COUNT("name") AS "count", COALESCE(SUM(r."totalTokens"), 0) AS "tokens",
    COALESCE(SUM(r."costNanos"), 0) AS "nanos", COUNT(r."id") - COUNT(r."costNanos") AS "unpriced"
    ${FROM} WHERE "storeId" = ? GROUP BY 1`;
  const totals = new Map((await sql.query<Totals>(text, [new Date(), store.id])).map((row) => [row.shown, row]));
  const { count = 0, tokens = 0, nanos = 0, unpriced = 0 } = totals.get('running') ?? {};
  const ended = spentBy(store);
  return {
    unfinished: count + (totals.get('queued')?.count ?? 0),
    failed: totals.get('failed')?.count ?? 0,
    spent: usageOf({
      totalTokens: ended.spentTokens + tokens,
      costNanos: ended.unpriced + unpriced > 0 ? null : ended.spentNanos + nanos,
    }),
  };
}
