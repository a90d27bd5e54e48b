import { MillraceError } from '@/lib/errors';
import { MOST_NEAREST } from '@/lib/knowledge/backends/types';
import { backendError } from '@/lib/knowledge/backends/wire';
import type { Lookup } from '@/lib/knowledge/memory/protocol';
import { dot, fromBytes } from '@/lib/knowledge/vector';
import { withIndex } from './indexing';
import { type Line, openBackend, type Placement, remoteOf, settledOf } from './placements';
import type { Scope } from './scope';
import { among } from './statements';
import { type StoreRow, storeById } from './stores';

const ATTEMPTS = 25;
/** Room for a few records that the backend has yet to delete. */
const SLACK = 10;

type Wanted = Omit<Lookup, 'offered'>;

interface Row {
  key: string;
  id: string;
  source: string;
  position: number;
  page: number | null;
  text: string;
  metadata: string;
  vector?: Uint8Array;
}

export type Candidate = Row & { store: string; cosine: number | null; bm25: number };

/** The keyword score of each candidate by its key, or nothing if the backend moved on meanwhile. */
async function pick(scope: Scope, store: StoreRow, remote: Placement | undefined, wanted: Wanted, line: Line) {
  const { vector, filter, depth } = wanted;
  const settled = settledOf(remote);
  const backend =
    remote && vector && settled > 0 && remote.progress.sent > 0 && (await openBackend(scope, remote, line));
  for (let count = depth + SLACK; ; count = Math.min(count * 8, MOST_NEAREST)) {
    const offered = backend ? await backend.nearest(vector, count, filter) : [];
    const found = await withIndex(scope, store, { remote, settled }, (index) =>
      vector && index.settled > settled ? undefined : index.find({ ...wanted, offered }),
    );
    // It gave all that it has, and that is far less than it was sent. A graph may miss a few.
    if (
      backend &&
      found &&
      filter.length === 0 &&
      offered.length < count &&
      found.reached < Math.min(depth, store.chunks) / 2
    ) {
      if ((await storeById(scope, store.id)).revision !== store.revision) return undefined;
      throw backendError(`The backend of the store "${store.name}" has lost vectors. Set it again, to fill it anew.`);
    }
    if (!found || found.accepted >= depth || offered.length < count || count === MOST_NEAREST) return found?.scores;
  }
}

async function attempt(scope: Scope, store: StoreRow, wanted: Wanted, line: Line): Promise<Candidate[] | undefined> {
  const remote = await remoteOf(scope, store.id);
  const [picked] = await Promise.allSettled([pick(scope, store, remote, wanted, line)]);
  // A backend is emptied once it has been replaced.
  if (remote && (await remoteOf(scope, store.id))?.id !== remote.id) return undefined;
  if (picked.status === 'rejected') throw picked.reason;
  const scores = picked.value;
  if (!scores?.size) return scores && [];

  const { vector } = wanted;
  const { marks, params } = among([...scores.keys()]);
  const text = `SELECT "key", "id", "position", "page", "text", "metadata"${vector ? ', "vector"' : ''},
    (SELECT "name" FROM "KnowledgeEdition" e WHERE e."id" = "editionId") AS "source"
    FROM "KnowledgeChunk" WHERE "key" IN (${marks})`;
  const rows = await scope.sql.query<Row>(text, params);
  // A source was replaced since the index was asked. Leaving it out would show neither edition.
  if (rows.length < scores.size) return undefined;
  return rows.map((row) => ({
    ...row,
    store: store.name,
    cosine: vector && row.vector ? dot(vector, fromBytes(row.vector)) : null,
    bm25: scores.get(row.key) ?? 0,
  }));
}

/** The best of each side, from one state of the store, each with its exact score on both sides. */
export async function candidatesOf(scope: Scope, known: StoreRow, wanted: Wanted, line: Line): Promise<Candidate[]> {
  for (let count = 0, store = known; count < ATTEMPTS; count++, store = await storeById(scope, store.id)) {
    const candidates = await attempt(scope, store, wanted, line);
    if (candidates) return candidates;
  }
  const message = `The store "${known.name}" kept changing while it was searched. Try again.`;
  throw new MillraceError('STORE_BUSY', message, { transient: true });
}
