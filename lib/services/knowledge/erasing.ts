import { type Line, openBackend, type Placement, UNSTARTED } from './placements';
import type { Scope } from './scope';

/** All that it takes to find a store's vectors once its rows are gone. */
export type Whereabouts = Pick<Placement, 'id' | 'storeId' | 'config'>;

const STORES = 'SELECT "id" FROM "KnowledgeStore" WHERE "workspaceId" = ?';
const PLACEMENTS = 'SELECT "id", "storeId", "config" FROM "KnowledgeBackend" WHERE "workspaceId" = ?';

/** What the erasure of a workspace needs of its stores. */
export function createErasing(scope: Scope) {
  const { sql, workspaceId, shelf } = scope;
  return {
    async whereabouts(): Promise<Whereabouts[]> {
      const stores = await sql.query<{ id: string }>(STORES, [workspaceId]);
      const placements = await sql.query<{ id: string; storeId: string; config: string }>(PLACEMENTS, [workspaceId]);
      return [
        ...stores.map(({ id }) => ({ id, storeId: id, config: { type: 'embedded' as const } })),
        ...placements.map((placement) => ({ ...placement, config: JSON.parse(placement.config) })),
      ];
    },

    async clear(whereabouts: Whereabouts, line: Line): Promise<void> {
      await (await openBackend(scope, { ...whereabouts, progress: UNSTARTED }, line))?.clear();
    },

    /** Drops their indexes from this process. */
    forget(all: Whereabouts[]): void {
      for (const { id } of all) shelf.forget(id);
    },
  };
}
