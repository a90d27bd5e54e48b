import { setImmediate as breathe } from 'node:timers/promises';
import type { Caller, ModelConfig } from '@/lib/ai';
import { embed, embeddingModelName } from '@/lib/ai/retrieval/embed';
import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { chunkKey } from '@/lib/knowledge/keys';
import { normalise, toBytes } from '@/lib/knowledge/vector';
import type { Document, Inserted } from '@/lib/nodes/knowledge/shapes';
import { DAY_MS } from '@/lib/time';
import { type Draft, type DraftChunk, draftsOf } from './drafts';
import { checkGrowth, commit, editionsOf, totalsAfter } from './editions';
import { checkModel } from './model';
import type { Scope } from './scope';
import { among, insertInto, slices } from './statements';
import { type StoreRow, storeById, succeeds } from './stores';

/** How long the vectors of an insert that failed are kept for another try. */
const STAGED_MS = 7 * DAY_MS;

export interface Writing {
  store: StoreRow;
  model: ModelConfig;
  budget: Budget;
  caller: Caller;
  /** The same for each attempt. */
  writer: string;
}

const interrupted = () =>
  new MillraceError('STORE_BUSY', 'The store was changed under this insert. Try again.', { transient: true });

async function stage({ sql, workspaceId }: Scope, { store, writer }: Writing, drafts: Draft[]): Promise<void> {
  const times = { createdAt: new Date(), expiresAt: new Date(Date.now() + STAGED_MS) };
  const common = { workspaceId, storeId: store.id, state: 'staged', revision: 0, writer, ...times };
  for (const slice of slices(drafts, 512)) {
    await sql.transact(
      insertInto(
        'KnowledgeEdition',
        slice.map(({ passages: _, ...row }) => ({ ...row, ...common })),
      ),
    );
    await breathe();
  }
}

/** Writes each group of equal texts with its vector. The first vectors bind the store to the model. */
async function write(scope: Scope, { store, model }: Writing, groups: DraftChunk[][], vectors: Uint8Array[]) {
  const dimensions = Number(vectors[0]?.length) / 4;
  const bind = {
    sql: `UPDATE "KnowledgeStore" SET "dimensions" = ?
      WHERE "id" = ? AND "name" IS NOT NULL AND "modelName" = ? AND COALESCE("dimensions", ?) = ?`,
    params: [dimensions, store.id, embeddingModelName(model.model), dimensions, dimensions],
    guarded: true,
  };
  const owner = { workspaceId: scope.workspaceId, storeId: store.id };
  const rows = groups.flatMap((group, at) =>
    group.map(({ draft, ...chunk }) => {
      const place = { key: chunkKey(draft.id, chunk.position), editionId: draft.id };
      return { ...place, ...owner, ...chunk, vector: vectors[at] as Uint8Array };
    }),
  );
  for (const slice of slices(rows)) {
    if (!(await succeeds(scope.sql.transact([bind, ...insertInto('KnowledgeChunk', slice)])))) {
      checkModel(await storeById(scope, store.id), model.model, dimensions);
      throw interrupted();
    }
    await breathe();
  }
}

/** Writes the chunks whose text the store has a vector for, in any edition, an unfinished one too. Gives the rest. */
async function writeKnown(scope: Scope, writing: Writing, drafts: Draft[]): Promise<DraftChunk[][]> {
  const byHash = new Map<string, DraftChunk[]>();
  for (const chunk of drafts.flatMap(({ passages }) => passages)) {
    if (!byHash.get(chunk.hash)?.push(chunk)) byHash.set(chunk.hash, [chunk]);
  }
  for (const hashes of slices([...byHash.keys()])) {
    const { marks, params } = among(hashes, '(?)');
    const text = `WITH "wanted" ("digest") AS (VALUES ${marks}) SELECT "digest",
      (SELECT "vector" FROM "KnowledgeChunk" WHERE "storeId" = ? AND "hash" = "digest" LIMIT 1) AS "vector" FROM "wanted"`;
    const rows = await scope.sql.query<{ digest: string; vector: Uint8Array }>(text, [...params, writing.store.id]);
    const known = rows.filter(({ vector }) => vector);
    const groups = known.map(({ digest }) => byHash.get(digest) as DraftChunk[]);
    await write(
      scope,
      writing,
      groups,
      known.map(({ vector }) => vector),
    );
    for (const { digest } of known) byHash.delete(digest);
    await breathe();
  }
  return [...byHash.values()];
}

/** Each draft takes the place of its source's live edition, and of what earlier attempts left. */
function publish(scope: Scope, { store, writer }: Writing, drafts: Draft[]): Promise<number> {
  const ours = new Map(drafts.map(({ sourceId, id }) => [sourceId, id]));
  return commit(scope, store.id, [...ours.keys()], (editions, sourceIds) => {
    const byId = new Map(editions.map((one) => [one.id, one]));
    const coming = sourceIds.flatMap((sourceId) => byId.get(String(ours.get(sourceId))) ?? []);
    if (coming.length < sourceIds.length) throw interrupted();
    const going = editions.filter(
      (one) => one.state === 'live' || (one.writer === writer && one.id < String(ours.get(one.sourceId))),
    );
    return { coming, going };
  });
}

/** Nothing shows until all is embedded, and each batch is on disk as soon as it is paid for. */
export async function insert(scope: Scope, writing: Writing, documents: Document[]): Promise<Inserted> {
  const { store, model, budget, caller } = writing;
  const { drafts, chunks, skipped } = await draftsOf(store.id, documents);
  const editions = await editionsOf(
    scope,
    drafts.map(({ sourceId }) => sourceId),
  );
  const live = new Map(editions.filter(({ state }) => state === 'live').map((one) => [one.sourceId, one]));
  const changed = drafts.filter(({ sourceId, fingerprint }) => live.get(sourceId)?.fingerprint !== fingerprint);
  const totals = totalsAfter(store, drafts, [...live.values()]);
  await checkGrowth(scope, store, totals);

  await stage(scope, writing, changed);
  const groups = await writeKnown(scope, writing, changed);
  const firsts = groups.map(([first]) => first as DraftChunk);
  async function take(vectors: Float32Array[], start: number): Promise<void> {
    await write(scope, writing, groups.slice(start, start + vectors.length), vectors.map(normalise).map(toBytes));
    if (start === 0) await checkGrowth(scope, { ...store, dimensions: vectors[0]?.length ?? 0 }, totals);
  }
  const name = (index: number) => `chunk ${Number(firsts[index]?.position) + 1} of "${firsts[index]?.draft.name}"`;
  await embed(model, { texts: firsts.map(({ text }) => text), name, take }, budget, caller);
  await publish(scope, writing, changed);
  return {
    sources: drafts.length,
    unchanged: drafts.length - changed.length,
    chunks,
    embedded: groups.length,
    skipped,
  };
}
