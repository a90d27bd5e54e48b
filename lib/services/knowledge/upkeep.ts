import { setImmediate as breathe } from 'node:timers/promises';
import { MillraceError } from '@/lib/errors';
import type { Param } from '@/lib/platform/database';
import { DAY_MS } from '@/lib/time';
import { commit } from './editions';
import { withIndex } from './indexing';
import { advance } from './moving';
import { type Line, openBackend, type Placement, placementsOf, remoteOf } from './placements';
import type { Scope } from './scope';
import { among } from './statements';
import { type StoreRow, selectStores } from './stores';

const RETRY_MS = 30_000;
const AT_ONCE = 500;

/** In small transactions, since on SQLite every other write waits for one. */
async function deleteAll({ sql }: Scope, { signal }: Line, table: string, key: string, where: string, params: Param[]) {
  const some = `SELECT "${key}" FROM "${table}" WHERE ${where} LIMIT ${AT_ONCE}`;
  while ((await sql.mutate(`DELETE FROM "${table}" WHERE "${key}" IN (${some}) RETURNING 1`, params)).length > 0) {
    await breathe(undefined, { signal });
  }
}

/** An edition outlives its chunks, as the log's word that it is gone. */
async function purgeRemoved(scope: Scope, storeId: string, line: Line): Promise<void> {
  const removed = `SELECT "id" FROM "KnowledgeEdition" WHERE "storeId" = ? AND "state" = 'removed' LIMIT 256`;
  for (;;) {
    const editions = await scope.sql.query<{ id: string }>(removed, [storeId]);
    if (editions.length === 0) return;
    const { marks, params } = among(editions.map(({ id }) => id));
    await deleteAll(scope, line, 'KnowledgeChunk', 'key', `"editionId" IN (${marks})`, params);
    const sql = `UPDATE "KnowledgeEdition" SET "state" = 'gone', "name" = '', "expiresAt" = ? WHERE "id" IN (${marks})`;
    await scope.sql.transact([{ sql, params: [new Date(Date.now() + DAY_MS), ...params] }]);
  }
}

/** Removes what was staged and abandoned, and the entries of the log that every backend has passed. */
export async function expire(scope: Scope, storeId: string, line: Line): Promise<void> {
  const now = new Date();
  const expired = `"expiresAt" < ? AND "storeId" = ?`;
  const staged = `SELECT "id", "sourceId" FROM "KnowledgeEdition" WHERE ${expired} AND "state" = 'staged'`;
  const abandoned = await scope.sql.query<{ id: string; sourceId: string }>(staged, [now, storeId]);
  const ids = new Set(abandoned.map(({ id }) => id));
  await commit(scope, storeId, [...new Set(abandoned.map(({ sourceId }) => sourceId))], (editions) => ({
    coming: [],
    going: editions.filter(({ id, state }) => ids.has(id) && state === 'staged'),
  }));
  const readers = (await placementsOf(scope, storeId)).filter(({ config }) => config.type !== 'embedded');
  const passed = Math.min(2 ** 31 - 1, ...readers.map(({ progress }) => progress.revision));
  const where = `${expired} AND "state" = 'gone' AND "revision" <= ?`;
  await deleteAll(scope, line, 'KnowledgeEdition', 'id', where, [now, storeId, passed]);
}

/** A service that is gone for good must not keep its store's rows for ever. */
async function clearRetired(scope: Scope, placement: Placement, line: Line): Promise<undefined> {
  try {
    await (await openBackend(scope, placement, line))?.clear();
  } catch (error) {
    if (placement.updatedAt + DAY_MS > Date.now()) throw error;
  }
  scope.shelf.forget(placement.id);
  await scope.sql.transact([{ sql: 'DELETE FROM "KnowledgeBackend" WHERE "id" = ?', params: [placement.id] }]);
}

/** Users read a backend's failure on their store. It is tried again. */
async function noteFailure({ sql }: Scope, { id }: Placement, error: unknown): Promise<number> {
  if (!(error instanceof MillraceError)) throw error;
  const params = [error.message.replaceAll('\0', ''), id];
  await sql.transact([{ sql: 'UPDATE "KnowledgeBackend" SET "error" = ? WHERE "id" = ?', params }]);
  return Date.now() + RETRY_MS;
}

/**
 * Does all that a change to a store left to do: deletes what was replaced, feeds its backends, finishes a move.
 * It keeps no state but the store's rows, so any process may call it at any time, after a crash or side by side.
 */
export async function keepUp(scope: Scope, storeId: string, line: Line): Promise<void> {
  const { sql, shelf } = scope;
  const [store] = await selectStores(scope, '"id" = ?', storeId);
  if (store) await purgeRemoved(scope, storeId, line);
  else await deleteAll(scope, line, 'KnowledgeChunk', 'key', '"storeId" = ?', [storeId]);

  const returns: number[] = [];
  for (const placement of await placementsOf(scope, storeId)) {
    const work =
      store && placement.role !== 'retired'
        ? advance(scope, store, placement, line)
        : clearRetired(scope, placement, line);
    const time = await work.catch((error) => noteFailure(scope, placement, error));
    if (time !== undefined) returns.push(time);
  }
  const dueAt = returns.length > 0 ? new Date(Math.min(...returns)) : null;

  if (!store) {
    shelf.forget(storeId);
    await deleteAll(scope, line, 'KnowledgeEdition', 'id', '"storeId" = ?', [storeId]);
    const last = dueAt ? 'UPDATE "KnowledgeStore" SET "dueAt" = ?' : 'DELETE FROM "KnowledgeStore"';
    return sql.transact([{ sql: `${last} WHERE "id" = ?`, params: dueAt ? [dueAt, storeId] : [storeId] }]);
  }
  const done = 'UPDATE "KnowledgeStore" SET "dueAt" = ? WHERE "id" = ? AND "revision" = ?';
  await sql.transact([{ sql: done, params: [dueAt, storeId, store.revision] }]);
  await prepareIndex(scope, store, line);
}

/** So that the next query need not wait for it. Gives its size in bytes. */
export async function prepareIndex(scope: Scope, store: StoreRow, { signal }: Line): Promise<number> {
  const remote = await remoteOf(scope, store.id);
  if (remote) scope.shelf.forget(store.id);
  return withIndex(scope, store, { remote, signal }, ({ bytes }) => bytes);
}
