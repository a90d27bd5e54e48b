import { setImmediate as breathe } from 'node:timers/promises';
import type { IndexedChunk } from '@/lib/knowledge/memory/protocol';
import type { Scope } from './scope';
import { among } from './statements';

const PAGE = 256;

/** All up to this revision is done. With a position, the edition at this revision is done only that far. */
export interface Cursor {
  revision: number;
  position: number;
}

interface Entry {
  editionId: string;
  source: string;
  revision: number;
  state: string;
  /** How many chunks the whole edition has, or had. */
  size: number;
}

type Chunk = IndexedChunk<Uint8Array> & { key: string; editionId: string };

export interface LogPage {
  changes: (Entry & { chunks: Chunk[] | null })[];
  cursor: Cursor;
}

async function pageOf({ sql }: Scope, entries: Entry[], from: number, vectorsAfter: number): Promise<LogPage> {
  const last = entries.at(-1) as Entry;
  const live = new Map(
    entries.filter(({ state }) => state === 'live').map(({ editionId }) => [editionId, [] as Chunk[]]),
  );
  if (live.size > 0) {
    const { marks, params } = among([...live.keys()]);
    const vector = last.revision > vectorsAfter ? ', "vector"' : '';
    const text = `SELECT "key", "editionId", "text", "page", "metadata"${vector} FROM "KnowledgeChunk"
      WHERE "editionId" IN (${marks}) AND "position" >= ? AND "position" < ? ORDER BY "editionId", "position"`;
    for (const chunk of await sql.query<Chunk>(text, [...params, from, from + PAGE]))
      live.get(chunk.editionId)?.push(chunk);
  }
  const position = live.has(last.editionId) && from + PAGE < last.size ? from + PAGE : 0;
  const changes = entries.map((entry) => ({ ...entry, chunks: live.get(entry.editionId) ?? null }));
  return { changes, cursor: { revision: last.revision, position } };
}

/** As many as fit a page, and at least one. */
function takeFitting(entries: Entry[]): Entry[] {
  let total = 0;
  const tooMany = entries.findIndex(({ size }) => {
    total += size;
    return total > PAGE;
  });
  return entries.splice(0, tooMany < 0 ? entries.length : Math.max(tooMany, 1));
}

/**
 * What has come and gone in a store since `start`. It ends only on finding nothing newer, so a reader that has
 * applied it all holds the store as it was at one moment, whatever was written meanwhile.
 */
export async function* readLog(
  scope: Scope,
  storeId: string,
  start: Cursor,
  vectorsAfter = 0,
): AsyncGenerator<LogPage> {
  const text = `SELECT "id" AS "editionId", "name" AS "source", "revision", "state", "chunks" AS "size"
    FROM "KnowledgeEdition" WHERE "storeId" = ? AND "revision" > ? ORDER BY "revision" LIMIT ${PAGE}`;
  for (let cursor = start; ; ) {
    const entries = await scope.sql.query<Entry>(text, [storeId, cursor.revision - (cursor.position > 0 ? 1 : 0)]);
    if (entries.length === 0) return;
    while (entries.length > 0) {
      const group = takeFitting(entries);
      let from = group[0]?.revision === cursor.revision ? cursor.position : 0;
      do {
        const page = await pageOf(scope, group, from, vectorsAfter);
        yield page;
        cursor = page.cursor;
        from = cursor.position;
        await breathe();
      } while (from > 0);
    }
  }
}
