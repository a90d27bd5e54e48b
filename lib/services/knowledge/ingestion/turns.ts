// When each ingestion gets a run. Every change states its own condition, so any number of processes may make it.
import { hasCode } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { INGESTION } from '@/lib/nodes/ingestion/definition';
import type { Order, Origin } from '@/lib/nodes/ingestion/shapes';
import { storable } from '@/lib/nodes/knowledge/shapes';
import type { Sql } from '@/lib/platform/database';
import { HOUR_MS } from '@/lib/time';
import { builtInVersion } from '../../built-in';
import { hasEnded, type RunStatus } from '../../runs/schema';
import type { Scope } from '../scope';
import { selectStores, succeeds } from '../stores';
import { type Owner, pageNames, releasePages } from './pages';
import { addSpent, hasBudget, type Used } from './spending';

const DUE = `"dueAt" <= ? AND "state" <> 'running'`;

interface Running extends Owner, Used {
  workspaceId: string;
  name: string | null;
  origin: string;
  round: number;
  runId: string | null;
  status: RunStatus | null;
  leased: number | null;
  error: string | null;
}

const RUNNING = `SELECT i."id", i."workspaceId", "storeId", "name", "origin", "round", "runId", "status", "leased",
  r."error", COALESCE(r."totalTokens", 0) AS "totalTokens", r."costNanos"
  FROM "KnowledgeIngestion" i LEFT JOIN "Run" r ON r."id" = "runId" WHERE "state" = 'running'`;

/** Starts the run of an order and gives its id. The same ticket must give the same run. */
export type StartRun = (workspaceId: string, versionId: string, order: Order) => Promise<string>;

export function nextTime(origin: Origin): Date | null {
  return origin.kind !== 'file' && origin.everyHours ? new Date(Date.now() + origin.everyHours * HOUR_MS) : null;
}

/** A run that is still leased may have a call to settle. */
const isOver = ({ runId, status, leased }: Running) => runId !== null && (!status || (hasEnded(status) && !leased));

/** The outcome is copied, since retention removes old runs. */
async function finish(sql: Sql, row: Running): Promise<void> {
  const { id, storeId, round, status, totalTokens, costNanos } = row;
  const failure = status ? JSON.parse(row.error ?? 'null') : { message: 'Its run is no longer kept.' };
  const error = failure && storable(failure.message.replace(/^Step "[^"]*": /, ''));
  const outcome = {
    sql: `UPDATE "KnowledgeIngestion" SET "state" = ?, "error" = ?, "totalTokens" = ?, "costNanos" = ?, "endedAt" = ?,
      "dueAt" = COALESCE("dueAt", ?) WHERE "id" = ? AND "round" = ? AND "state" = 'running'`,
    params: [
      status ?? 'failed',
      error,
      totalTokens,
      costNanos,
      new Date(),
      nextTime(JSON.parse(row.origin)),
      id,
      round,
    ],
    guarded: true,
  };
  await succeeds(sql.transact([addSpent(storeId, row), outcome]));
}

/** The store's row is locked first, so that two processes cannot both count a free place. */
function claim(sql: Sql, { id, storeId }: Owner, places: number): Promise<boolean> {
  const lock = { sql: 'UPDATE "KnowledgeStore" SET "unpriced" = "unpriced" WHERE "id" = ?', params: [storeId] };
  const take = {
    sql: `UPDATE "KnowledgeIngestion" SET "state" = 'running', "round" = "round" + 1, "dueAt" = NULL, "runId" = NULL,
      "error" = NULL, "progress" = NULL WHERE "id" = ? AND "name" IS NOT NULL AND ${DUE}
      AND (SELECT COUNT(*) FROM "KnowledgeIngestion" WHERE "state" = 'running' AND "storeId" = ?) < ?`,
    params: [id, new Date(), storeId, places],
    guarded: true,
  };
  return succeeds(sql.transact([lock, take]));
}

async function admit(scope: Scope, storeId: string, running: number): Promise<void> {
  const { sql } = scope;
  const [store] = await selectStores(scope, '"id" = ?', storeId);
  if (!store) return;
  const due = `SELECT "id", "storeId" FROM "KnowledgeIngestion" WHERE "storeId" = ? AND ${DUE}`;
  for (const removed of await sql.query<Owner>(`${due} AND "name" IS NULL`, [storeId, new Date()])) {
    await releasePages(scope, removed, await pageNames(scope, removed));
    await sql.transact([{ sql: 'DELETE FROM "KnowledgeIngestion" WHERE "id" = ?', params: [removed.id] }]);
  }
  const places = hasBudget(store) ? 1 : LIMITS.ingestionsAtOnce;
  const params = [storeId, new Date(), Math.max(0, places - running)];
  for (const next of await sql.query<Owner>(`${due} ORDER BY "dueAt", "id" LIMIT ?`, params))
    await claim(sql, next, places);
}

async function launch(sql: Sql, { id, workspaceId, name, origin, round }: Running, start: StartRun): Promise<void> {
  const order = { ticket: { id, round }, name: name ?? '', origin: JSON.parse(origin) };
  const runId = await start(workspaceId, await builtInVersion(sql, workspaceId, 'ingestion', INGESTION), order);
  const text = 'UPDATE "KnowledgeIngestion" SET "runId" = ? WHERE "id" = ? AND "round" = ?';
  await sql.transact([{ sql: text, params: [runId, id, round] }]);
}

/** A workspace that may start no runs would otherwise be tried five times a second, with no word to its members. */
async function refused(sql: Sql, row: Running, error: Error): Promise<void> {
  if (!hasCode(error, 'WORKSPACE_SUSPENDED', 'SUBSCRIPTION_LAPSED')) throw error;
  await finish(sql, { ...row, status: 'failed', error: JSON.stringify({ message: error.message }), costNanos: 0 });
}

/** Notes the runs that have ended, and starts those whose turn it is. Gives whether any is under way. */
export function createTurns(sql: Sql, scopeOf: (workspaceId: string) => Scope) {
  return async (start: StartRun, warn: (error: unknown) => void): Promise<boolean> => {
    const before = await sql.query<Running>(RUNNING, []);
    for (const row of before.filter(isOver)) await finish(sql, row).catch(warn);

    const waiting = `SELECT DISTINCT "workspaceId", "storeId" FROM "KnowledgeIngestion" WHERE ${DUE}`;
    const stores = await sql.query<Pick<Running, 'workspaceId' | 'storeId'>>(waiting, [new Date()]);
    if (before.length + stores.length === 0) return false;
    for (const { workspaceId, storeId } of stores) {
      const running = before.filter((row) => row.storeId === storeId && !isOver(row));
      await admit(scopeOf(workspaceId), storeId, running.length).catch(warn);
    }

    const unstarted = await sql.query<Running>(`${RUNNING} AND "runId" IS NULL`, []);
    await Promise.all(
      unstarted.map((row) =>
        launch(sql, row, start)
          .catch((error) => refused(sql, row, error))
          .catch(warn),
      ),
    );
    return true;
  };
}
