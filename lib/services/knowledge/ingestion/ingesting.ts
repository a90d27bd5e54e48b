import { MillraceError } from '@/lib/errors';
import type { Ingesting } from '@/lib/nodes/ingestion/capability';
import type { Ticket } from '@/lib/nodes/ingestion/shapes';
import type { Knowledge } from '@/lib/nodes/knowledge/capability';
import { storable } from '@/lib/nodes/knowledge/shapes';
import type { Scope } from '../scope';
import { storeById } from '../stores';
import { notePage, type Owner, pageNames, releasePages } from './pages';
import { budgetLeft, inStoreTerms } from './spending';

/** A run that is resumed by hand has no turn, and would spend beside the budget. */
async function holderOf({ sql, workspaceId }: Scope, { id, round }: Ticket): Promise<Owner> {
  const text = `SELECT "id", "storeId" FROM "KnowledgeIngestion"
    WHERE "workspaceId" = ? AND "id" = ? AND "round" = ? AND "state" = 'running' AND "name" IS NOT NULL`;
  const [row] = await sql.query<Owner>(text, [workspaceId, id, round]);
  if (row) return row;
  throw new MillraceError('INGESTION_OVER', "This was removed, or this run is over. Retry it on the store's page.");
}

export async function openIngesting(scope: Scope, ticket: Ticket, insert: Knowledge['insert']): Promise<Ingesting> {
  const owner = await holderOf(scope, ticket);
  return {
    chunking: (await storeById(scope, owner.storeId)).settings.chunking,
    known: () => pageNames(scope, owner),

    async insert(name, documents) {
      // Reading may have taken minutes, in which it was removed or the budget changed.
      const store = await storeById(scope, (await holderOf(scope, ticket)).storeId);
      await notePage(scope, owner, name, null);
      return insert(store.name, documents, budgetLeft(store)).catch((error) => inStoreTerms(error, store));
    },

    noteFailure: (name, message) => notePage(scope, owner, name, storable(message)),
    remove: (names) => releasePages(scope, owner, names),

    report(progress) {
      const sql = 'UPDATE "KnowledgeIngestion" SET "progress" = ? WHERE "id" = ? AND "round" = ?';
      return scope.sql.transact([{ sql, params: [JSON.stringify(progress), ticket.id, ticket.round] }]);
    },
  };
}
