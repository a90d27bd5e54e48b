import { embeddingModelName } from '@/lib/ai/retrieval/embed';
import { MillraceError, notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { ConflictError, type Param, type Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { type Settings, settings } from './ingestion/schema';
import { checkModel, type KeptModel } from './model';
import type { Scope } from './scope';
import { insertInto } from './statements';

export interface StoreRow {
  id: string;
  name: string;
  description: string;
  modelName: string;
  model: KeptModel;
  dimensions: number | null;
  revision: number;
  sources: number;
  chunks: number;
  characters: number;
  createdAt: number;
  settings: Settings;
  spentIn: string;
  spentTokens: number;
  spentNanos: number;
  unpriced: number;
}

/** How long after a change, or a sign of life, another process takes up a store's upkeep. */
export const UPKEEP_PATIENCE_MS = 90_000;

/** A deleted store has no name, and is never among them. */
export async function selectStores(
  { sql, workspaceId }: Scope,
  where: string,
  ...params: Param[]
): Promise<StoreRow[]> {
  const text = `SELECT * FROM "KnowledgeStore" WHERE "workspaceId" = ? AND "name" IS NOT NULL AND ${where}`;
  const rows = await sql.query<Omit<StoreRow, 'model' | 'settings'> & { model: string; settings: string }>(text, [
    workspaceId,
    ...params,
  ]);
  return rows.map((row) => ({
    ...row,
    model: JSON.parse(row.model),
    settings: settings.parse(JSON.parse(row.settings)),
  }));
}

export const storeNamed = async (scope: Scope, name: string) => (await selectStores(scope, '"name" = ?', name))[0];

export async function storeById(scope: Scope, id: string): Promise<StoreRow> {
  const [store] = await selectStores(scope, '"id" = ?', id);
  if (!store) throw notFound('store');
  return store;
}

export async function requireStore(scope: Scope, name: string): Promise<StoreRow> {
  const store = await storeNamed(scope, name);
  if (!store)
    throw new MillraceError('UNKNOWN_RESOURCE', `There is no store named "${name}". Make it, or check the name.`);
  return store;
}

/** It does nothing, and gives false, if the name is taken. */
export async function createStore(
  scope: Scope,
  name: string,
  description: string,
  model: KeptModel,
  chosen: Partial<Settings> = {},
): Promise<boolean> {
  const { sql, workspaceId } = scope;
  const counting = 'SELECT COUNT("name") AS "count" FROM "KnowledgeStore" WHERE "workspaceId" = ?';
  const [existing] = await sql.query<{ count: number }>(counting, [workspaceId]);
  if (Number(existing?.count) >= LIMITS.storesPerWorkspace) {
    throw new MillraceError(
      'INVALID_REQUEST',
      `A workspace has at most ${LIMITS.storesPerWorkspace} stores. Delete one.`,
    );
  }
  const binding = { modelName: embeddingModelName(model.model), model: JSON.stringify(model) };
  const empty = { revision: 0, sources: 0, chunks: 0, characters: 0, createdAt: new Date() };
  const row = {
    id: newId('store'),
    workspaceId,
    name,
    description,
    settings: JSON.stringify(chosen),
    ...binding,
    ...empty,
  };
  return succeeds(sql.transact(insertInto('KnowledgeStore', [row])));
}

/** False if a guard failed or a key was taken. */
export function succeeds(transaction: Promise<void>): Promise<boolean> {
  return transaction.then(
    () => true,
    (error) => (error instanceof ConflictError ? false : Promise.reject(error)),
  );
}

/** A store with no vectors yet takes any model. A bound one takes a new way to reach its own. */
export async function setModel(scope: Scope, store: StoreRow, model: KeptModel): Promise<StoreRow> {
  checkModel(store, model.model);
  const [modelName, json] = [embeddingModelName(model.model), JSON.stringify(model)];
  if (json === JSON.stringify(store.model) || (model.incomplete && modelName === store.modelName)) return store;
  const sql = `UPDATE "KnowledgeStore" SET "modelName" = ?, "model" = ?
    WHERE "id" = ? AND ("dimensions" IS NULL OR "modelName" = ?)`;
  await scope.sql.transact([{ sql, params: [modelName, json, store.id, modelName] }]);
  const changed = await storeById(scope, store.id);
  checkModel(changed, model.model);
  return changed;
}

/** The first statement of a change that is no entry of the log. It takes the store's lock, and calls for upkeep. */
export function touch(storeId: string): Statement {
  const sql = `UPDATE "KnowledgeStore" SET "revision" = "revision" + 1, "dueAt" = ? WHERE "id" = ? AND "name" IS NOT NULL`;
  return { sql, params: [new Date(Date.now() + UPKEEP_PATIENCE_MS), storeId], guarded: true };
}
