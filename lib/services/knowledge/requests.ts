import type { z } from 'zod';
import { unwatched } from '@/lib/ai';
import { MillraceError, notFound } from '@/lib/errors';
import type { JsonObject } from '@/lib/json';
import type { Knowledge, Query } from '@/lib/nodes/knowledge/capability';
import type { Document } from '@/lib/nodes/knowledge/shapes';
import { newId } from '@/lib/platform/ids';
import type { Outbound } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import type { createModels } from '../models';
import type { Errand } from '../models/meter';
import { compileModel } from '../models/written';
import { failsChecks } from '../outside-run';
import { type KeptModel, keptModel, writtenModel } from './model';
import { beginMove, retire } from './moving';
import { placementsOf } from './placements';
import type { BackendConfig, StoreView, storeChanges, storeInput } from './schema';
import type { Scope } from './scope';
import { openSession } from './session';
import { createStore, requireStore, type StoreRow, selectStores, setModel, storeById, succeeds, touch } from './stores';

/** The codes that have a status of their own. Any other is a model's or a backend's. */
const OWN_CODES = /^(NOT_FOUND|INVALID_REQUEST|MODEL_MISMATCH|STORE_\w+|CAP_\w+|DATABASE_UNAVAILABLE)$/;

function asProblem(error: unknown, secrets = new Secrets()): never {
  if (!(error instanceof MillraceError) || OWN_CODES.test(error.code)) throw error;
  throw failsChecks([{ code: error.code, message: secrets.maskText(error.message), blocking: true }]);
}

async function viewOf(scope: Scope, store: StoreRow): Promise<StoreView> {
  const { id, name, description, model, dimensions, sources, chunks, createdAt } = store;
  const placements = await placementsOf(scope, id);
  const [serving, filling] = ['serving', 'filling'].map((wanted) => placements.find(({ role }) => role === wanted));
  const moved = filling?.config.type === 'embedded' ? scope.shelf.chunksIn(id) : (filling?.progress.sent ?? 0);
  return {
    ...{ id, name, description, dimensions, sources, chunks },
    ...store.settings,
    model: { ...writtenModel(model) },
    modelReachable: !model.incomplete,
    backend: serving?.config ?? { type: 'embedded' },
    backendError: serving?.error ?? null,
    move: filling ? { to: filling.config, moved: Math.min(moved, chunks), total: chunks, error: filling.error } : null,
    createdAt: new Date(createdAt).toISOString(),
  };
}

/** The stores as the REST API has them: by id, and outside any run. */
export function createStores(scope: Scope, models: ReturnType<typeof createModels>) {
  const get = async (id: string) => viewOf(scope, await storeById(scope, id));
  const unending = () => new AbortController().signal;

  async function keep(written: JsonObject, outbound: Outbound): Promise<KeptModel> {
    const revealed = await scope.reveal(compileModel(written).credentials);
    const means = { outbound, secrets: new Secrets() };
    const kept = await models.use(written, 'store', means, async (model) => keptModel(model, revealed));
    if (!kept.incomplete) return kept;
    const message = 'A store cannot hold a key. Add the key under Credentials, and write ${credential.NAME}.';
    throw failsChecks([{ code: 'LITERAL_SECRET', field: 'apiKey', message, blocking: true }]);
  }

  /** Its calls enter the ledger under the errand's purpose. */
  async function paying<Result>(
    id: string,
    errand: Errand,
    outbound: Outbound,
    work: (knowledge: Knowledge, name: string) => Promise<Result>,
  ): Promise<Result> {
    const { name } = await storeById(scope, id);
    const secrets = new Secrets();
    return models
      .withMeter(errand, (meter) => {
        const caller = {
          ...unwatched(),
          outbound,
          offers: models.offers,
          meter,
          mask: (text: string) => secrets.maskText(text),
        };
        return work(openSession(scope, { caller, secrets, credentials: [], writer: newId('req') }), name);
      })
      .catch((error) => asProblem(error, secrets));
  }

  return {
    get,
    list: async () =>
      Promise.all((await selectStores(scope, 'TRUE ORDER BY "name"')).map((store) => viewOf(scope, store))),

    async create({ name, description, model, ...settings }: z.output<typeof storeInput>, outbound: Outbound) {
      if (!(await createStore(scope, name, description, await keep(model, outbound), settings))) {
        throw new MillraceError('NAME_TAKEN', `There is already a store named "${name}". Choose another name.`);
      }
      return viewOf(scope, await requireStore(scope, name));
    },

    async change(id: string, { description, model, ...settings }: z.output<typeof storeChanges>, outbound: Outbound) {
      const store = await storeById(scope, id);
      if (model) await setModel(scope, store, await keep(model, outbound));
      const sql = 'UPDATE "KnowledgeStore" SET "description" = ?, "settings" = ? WHERE "id" = ?';
      const params = [description ?? store.description, JSON.stringify({ ...store.settings, ...settings }), store.id];
      await scope.sql.transact([{ sql, params }]);
      return get(id);
    },

    /** Its name is free at once. Upkeep removes its rows, and its vectors from its backend. */
    async remove(id: string): Promise<void> {
      await storeById(scope, id);
      const unname = { sql: 'UPDATE "KnowledgeStore" SET "name" = NULL WHERE "id" = ?', params: [id] };
      const statements = [touch(id), retire(id, 'serving'), retire(id, 'filling'), unname];
      if (!(await succeeds(scope.sql.transact(statements)))) throw notFound('store');
      scope.changed(id);
    },

    async move(id: string, config: BackendConfig, outbound: Outbound): Promise<StoreView> {
      await beginMove(scope, await storeById(scope, id), config, { outbound, signal: unending() }).catch(asProblem);
      return get(id);
    },

    insert: (id: string, documents: Document[], outbound: Outbound, source?: string) =>
      paying(id, { purpose: 'store insert', source }, outbound, (knowledge, name) =>
        knowledge.insert(name, documents, {}),
      ),

    query: (id: string, query: Query, outbound: Outbound, source?: string) =>
      paying(id, { purpose: 'store query', source }, outbound, (knowledge, name) =>
        knowledge.search([name], query, {}),
      ),
  };
}
