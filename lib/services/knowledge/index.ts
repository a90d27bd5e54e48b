import { LRUCache } from 'lru-cache';
import { Shelf } from '@/lib/knowledge/memory/shelf';
import type { Platform } from '@/lib/platform';
import { createQueue, type Queue } from '@/lib/platform/database/queue';
import type { Outbound } from '@/lib/platform/outbound';
import type { createModels } from '../models';
import type { Store } from '../store';
import { createErasing } from './erasing';
import { createIngestions } from './ingestion';
import { createTurns } from './ingestion/turns';
import { Keeper } from './keeper';
import { createStores } from './requests';
import type { Scope } from './scope';
import { openSession, type User } from './session';
import { createSources } from './sources';

/** What the stores of all workspaces share in one process: the memory for indexes, and their upkeep. */
export function createKnowledge(
  { database: { sql }, settings, log }: Platform,
  vaultOf: (workspaceId: string) => Pick<Scope, 'reveal'>,
) {
  const shelf = new Shelf(settings.indexMemoryBytes);
  const queues = new LRUCache<string, Queue>({ max: 1000, memoMethod: () => createQueue() });
  let keeper: Keeper | undefined;

  const scopeOf = (workspaceId: string): Scope => ({
    workspaceId,
    sql,
    shelf,
    onPostgresql: settings.databaseUrl !== undefined,
    reveal: (names) => vaultOf(workspaceId).reveal(names),
    turnsOf: (storeId) => queues.memo(storeId),
    changed: (storeId) => keeper?.attend({ workspaceId, storeId }),
  });

  return {
    forWorkspace(tables: Store, models: ReturnType<typeof createModels>) {
      const scope = scopeOf(tables.workspaceId);
      return {
        stores: createStores(scope, models),
        ...createErasing(scope),
        sources: createSources(scope),
        ingestions: createIngestions(scope, tables),
        usedBy: (user: User) => openSession(scope, user),
      };
    },

    takeIngestionTurns: createTurns(sql, scopeOf),

    /** For a server. It goes on with what was interrupted, and gives the way to stop. */
    startUpkeep(outboundOf: (workspaceId: string) => Outbound): () => Promise<void> {
      keeper = new Keeper(sql, log, scopeOf, outboundOf);
      return async () => {
        await keeper?.stop();
        await shelf.close();
      };
    },
  };
}
