import { hash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import { MillraceError } from '@/lib/errors';
import { storeTooLarge } from '@/lib/knowledge/memory/shelf';
import { LIMITS } from '@/lib/limits';
import { remoteOf } from './placements';
import type { Scope } from './scope';
import { among, forRows, slices } from './statements';
import { type StoreRow, storeById, succeeds, UPKEEP_PATIENCE_MS } from './stores';

/** About what an index keeps for a chunk, beside its vector and its words. */
const CHUNK_BYTES = 300;

export interface Edition {
  id: string;
  sourceId: string;
  state: 'staged' | 'live' | 'removed' | 'gone';
  chunks: number;
  characters: number;
  fingerprint: string;
  writer: string;
}

type Totals = Pick<StoreRow, 'sources' | 'chunks' | 'characters'>;

export const digest = (text: string) => hash('sha256', text, 'hex').slice(0, 32);
export const sourceIdOf = (storeId: string, name: string) => `src_${digest(`${storeId} ${name}`)}`;

/** The staged and the live editions of these sources. */
export async function editionsOf({ sql }: Scope, sourceIds: string[]): Promise<Edition[]> {
  const editions: Edition[] = [];
  for (const slice of slices(sourceIds)) {
    const { marks, params } = among(slice);
    const text = `SELECT "id", "sourceId", "state", "chunks", "characters", "fingerprint", "writer"
      FROM "KnowledgeEdition" WHERE "sourceId" IN (${marks}) AND "state" <> 'gone' AND "state" <> 'removed'`;
    editions.push(...(await sql.query<Edition>(text, params)));
    await breathe();
  }
  return editions;
}

export function totalsAfter(store: Totals, coming: Pick<Edition, 'chunks' | 'characters'>[], going: Edition[]): Totals {
  const live = going.filter(({ state }) => state === 'live');
  const sum = (editions: typeof coming, name: 'chunks' | 'characters') =>
    editions.reduce((total, one) => total + one[name], 0);
  const after = (name: 'chunks' | 'characters') => store[name] + sum(coming, name) - sum(live, name);
  return {
    sources: store.sources + coming.length - live.length,
    chunks: after('chunks'),
    characters: after('characters'),
  };
}

/** A store takes nothing that it could not then search. `dimensions` is 0 where its vectors are kept elsewhere. */
export function checkRoom({ shelf }: Scope, { chunks, characters }: Totals, dimensions: number): void {
  if (chunks > LIMITS.chunksPerStore) {
    throw new MillraceError(
      'STORE_TOO_LARGE',
      `A store holds at most ${LIMITS.chunksPerStore} chunks. Use a second one.`,
    );
  }
  if (chunks * (dimensions + CHUNK_BYTES) + characters > shelf.capacity) throw storeTooLarge(shelf.capacity);
}

export async function checkGrowth(scope: Scope, store: StoreRow, totals: Totals): Promise<void> {
  if (totals.chunks <= store.chunks && totals.characters <= store.characters) return;
  checkRoom(scope, totals, (await remoteOf(scope, store.id)) ? 0 : (store.dimensions ?? 0));
}

type Choose = (editions: Edition[], sourceIds: string[]) => { coming: Edition[]; going: Edition[] };

async function tryCommit(scope: Scope, storeId: string, sourceIds: string[], choose: Choose) {
  const store = await storeById(scope, storeId);
  const { coming, going } = choose(await editionsOf(scope, sourceIds), sourceIds);
  if (coming.length + going.length === 0) return 0;
  const totals = totalsAfter(store, coming, going);
  await checkGrowth(scope, store, totals);

  const entries = [...going, ...coming].map(({ id }, at) => [
    id,
    at < going.length ? 'removed' : 'live',
    store.revision + at + 1,
  ]);
  const { sources, chunks, characters } = totals;
  const dueAt = new Date(Date.now() + UPKEEP_PATIENCE_MS);
  const claim = {
    sql: `UPDATE "KnowledgeStore" SET "revision" = ?, "sources" = ?, "chunks" = ?, "characters" = ?, "dueAt" = ?
      WHERE "id" = ? AND "revision" = ?`,
    params: [store.revision + entries.length, sources, chunks, characters, dueAt, storeId, store.revision],
    guarded: true,
  };
  const enter = (values: string) => `WITH "entry" ("edition", "newState", "newRevision") AS (VALUES ${values})
    UPDATE "KnowledgeEdition" SET "state" = "newState", "revision" = "newRevision", "expiresAt" = NULL
    FROM "entry" WHERE "id" = "edition"`;
  const statements = [claim, ...forRows(entries, '(?, ?, CAST(? AS INTEGER))', enter)];
  if (!(await succeeds(scope.sql.transact(statements)))) return undefined;
  scope.changed(storeId);
  return going.length;
}

/**
 * The one way in which a store's content changes: editions come and go in one small transaction, which holds only
 * if the store is still as it was read. Many sources take several, and each source is in one. Gives how many went.
 */
export async function commit(scope: Scope, storeId: string, sourceIds: string[], choose: Choose): Promise<number> {
  let gone = 0;
  for (const slice of slices(sourceIds)) {
    gone += await scope.turnsOf(storeId)(async () => {
      for (;;) {
        const count = await tryCommit(scope, storeId, slice, choose);
        if (count !== undefined) return count;
      }
    });
  }
  return gone;
}

export function removeSources(scope: Scope, storeId: string, sourceIds: string[]): Promise<number> {
  return commit(scope, storeId, [...new Set(sourceIds)], (editions) => ({
    coming: [],
    going: editions.filter(({ state }) => state === 'live'),
  }));
}
