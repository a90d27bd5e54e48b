import { notFound } from '@/lib/errors';
import type { Backend } from '@/lib/knowledge/backends/types';
import { fieldsOf } from '@/lib/knowledge/filter';
import { chunkKey } from '@/lib/knowledge/keys';
import { fromBytes } from '@/lib/knowledge/vector';
import type { Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { checkRoom } from './editions';
import { withIndex } from './indexing';
import { type LogPage, readLog } from './log';
import { advanced, type Line, openBackend, type Placement, type Progress, placementsOf, UNSTARTED } from './placements';
import type { BackendConfig } from './schema';
import type { Scope } from './scope';
import { among, insertInto, slices } from './statements';
import { type StoreRow, succeeds, touch, UPKEEP_PATIENCE_MS } from './stores';

export function retire(storeId: string, role: Placement['role']): Statement {
  const sql = `UPDATE "KnowledgeBackend" SET "role" = 'retired', "updatedAt" = ? WHERE "storeId" = ? AND "role" = ?`;
  return { sql, params: [new Date(), storeId, role] };
}

/** Checks the backend and records the wish, in place of any move under way. Upkeep does the rest. */
export async function beginMove(scope: Scope, store: StoreRow, config: BackendConfig, line: Line): Promise<void> {
  const place = { id: newId('bk'), storeId: store.id };
  const backend = await openBackend(scope, { ...place, config, progress: UNSTARTED }, line);
  if (backend) await backend.check(store.dimensions);
  else checkRoom(scope, store, store.dimensions ?? 0);
  const state = { role: 'filling', config: JSON.stringify(config), progress: JSON.stringify(UNSTARTED) };
  const row = { ...place, workspaceId: scope.workspaceId, ...state, updatedAt: new Date() };
  const statements = [touch(store.id), retire(store.id, 'filling'), ...insertInto('KnowledgeBackend', [row])];
  if (!(await succeeds(scope.sql.transact(statements)))) throw notFound('store');
  scope.changed(store.id);
}

async function send(backend: Backend, changes: LogPage['changes']): Promise<number> {
  const records = changes.flatMap(({ source, chunks }) =>
    (chunks ?? []).map(({ key, page, metadata, vector }) => ({
      key,
      vector: fromBytes(vector as Uint8Array),
      fields: fieldsOf(source, page, metadata),
    })),
  );
  if (records.length > 0) await backend.put(records);
  const removed = changes.filter(({ chunks }) => !chunks);
  const keys = removed.flatMap(({ editionId, size }) =>
    Array.from({ length: size }, (_, at) => chunkKey(editionId, at)),
  );
  for (const slice of slices(keys, 1000)) await backend.remove(slice);
  return records.length;
}

/** Another process got further, so this one's page may have landed after the deletion of what it held. */
async function takeBack(scope: Scope, { id, storeId }: Placement, backend: Backend, { changes }: LogPage) {
  const isWanted = (await placementsOf(scope, storeId)).some((one) => one.id === id && one.role !== 'retired');
  if (!isWanted) return backend.clear();
  const { marks, params } = among(changes.map(({ editionId }) => editionId));
  const text = `SELECT "id" FROM "KnowledgeEdition" WHERE "id" IN (${marks}) AND "state" = 'live'`;
  const live = new Set((await scope.sql.query<{ id: string }>(text, params)).map((row) => row.id));
  await send(
    backend,
    changes.filter(({ editionId }) => !live.has(editionId)).map((one) => ({ ...one, chunks: null })),
  );
}

/** It holds only if nobody else has moved the placement on, and tells other processes that one is at work. */
async function record({ sql }: Scope, placement: Placement, progress: Progress): Promise<boolean> {
  const { id, storeId } = placement;
  const alive = new Date(Date.now() + UPKEEP_PATIENCE_MS);
  const isKept = await succeeds(
    sql.transact([
      { sql: 'UPDATE "KnowledgeStore" SET "dueAt" = ? WHERE "id" = ?', params: [alive, storeId] },
      {
        sql: `UPDATE "KnowledgeBackend" SET "progress" = ?, "error" = NULL
          WHERE "id" = ? AND "progress" = ? AND "role" <> 'retired'`,
        params: [JSON.stringify(progress), id, JSON.stringify(placement.progress)],
        guarded: true,
      },
    ]),
  );
  if (isKept) placement.progress = progress;
  return isKept;
}

/** Sends a backend the store's log from where it stands. This fills a new one and keeps a serving one current alike. */
async function feed(scope: Scope, placement: Placement, backend: Backend, { signal }: Line): Promise<boolean> {
  for await (const page of readLog(scope, placement.storeId, placement.progress)) {
    signal.throwIfAborted();
    const sent = await send(backend, page.changes);
    if (await record(scope, placement, advanced(placement, page.cursor, sent))) continue;
    await takeBack(scope, placement, backend, page);
    return false;
  }
  return true;
}

/** Takes a serving or a filling placement as far as it can go now. Gives the time to come back, if there is more. */
export async function advance(scope: Scope, store: StoreRow, placement: Placement, line: Line) {
  const later = () => Date.now() + UPKEEP_PATIENCE_MS;
  const backend = await openBackend(scope, placement, line);
  if (backend && !(await feed(scope, placement, backend, line))) return later();
  if (placement.role === 'serving') return undefined;

  const { progress } = placement;
  const readyAt = progress.readyAt ?? progress.trail.at(-1)?.[1] ?? 0;
  if (readyAt > Date.now()) return (await record(scope, placement, { ...progress, readyAt })) ? readyAt : later();
  await withIndex(scope, store, { remote: backend && placement, signal: line.signal }, () => {});
  const sql = `UPDATE "KnowledgeBackend" SET "role" = 'serving', "error" = NULL WHERE "id" = ? AND "role" = 'filling'`;
  const serve = { sql, params: [placement.id], guarded: true };
  await succeeds(scope.sql.transact([touch(store.id), retire(store.id, 'serving'), serve]));
  scope.changed(store.id);
  return undefined;
}
