import type { Caller } from '@/lib/ai';
import type { Knowledge } from '@/lib/nodes/knowledge/capability';
import type { Means } from '../models';
import { removeSources, sourceIdOf } from './editions';
import { openIngesting } from './ingestion/ingesting';
import { insert } from './insert';
import { checkModel, keptModel, ownModel } from './model';
import type { Scope } from './scope';
import { search } from './search';
import { createStore, requireStore, type StoreRow, setModel, storeNamed } from './stores';

/** Whoever uses the stores, and pays for it: a step of a run, or one request. */
export interface User {
  caller: Caller;
  /** It learns the credentials of each store's model, and masks them from then on. */
  secrets: Means['secrets'];
  /** The credentials that a model it gives may hold. */
  credentials: string[];
  /** The same for each attempt at one piece of work. */
  writer: string;
}

export function openSession(scope: Scope, { caller, secrets, credentials, writer }: User): Knowledge {
  const session: Knowledge = {
    ingestion: (ticket) => openIngesting(scope, ticket, session.insert),

    exists: async (name) => (await storeNamed(scope, name)) !== undefined,

    async insert(name, documents, { model: given, ...budget }) {
      const kept = given && keptModel(given, await scope.reveal(credentials));
      if (kept && !(await storeNamed(scope, name))) await createStore(scope, name, '', kept);
      const found = await requireStore(scope, name);
      const store = kept && found.dimensions === null ? await setModel(scope, found, kept) : found;
      const model = given ?? (await ownModel(scope, store, secrets));
      checkModel(store, model.model);
      const inserted = await insert(scope, { store, model, budget, caller, writer }, documents);
      // A way to the model that is known to work gives way only to another.
      if (kept && (inserted.embedded > 0 || store.model.incomplete)) await setModel(scope, store, kept);
      return inserted;
    },

    async remove(name, sources) {
      const store = await storeNamed(scope, name);
      return store
        ? removeSources(
            scope,
            store.id,
            sources.map((source) => sourceIdOf(store.id, source)),
          )
        : 0;
    },

    async search(names, query, { model, ...budget }) {
      const stores = await Promise.all([...new Set(names)].map((name) => requireStore(scope, name)));
      if (model) for (const store of stores) checkModel(store, model.model);
      const modelOf = (store: StoreRow) => model ?? ownModel(scope, store, secrets);
      return search(scope, { stores, modelOf, budget, caller }, query);
    },
  };
  return session;
}
