import type { Shelf } from '@/lib/knowledge/memory/shelf';
import type { Sql } from '@/lib/platform/database';
import type { Queue } from '@/lib/platform/database/queue';
import type { Revealed } from '@/lib/platform/secrets';

/**
 * What the knowledge of one workspace is made with. It is plain SQL, for speed, so nothing adds the workspace to a
 * query: only `stores.ts` and `sources.ts` turn a caller's name or id into rows, and all else starts from those rows.
 */
export interface Scope {
  workspaceId: string;
  sql: Sql;
  onPostgresql: boolean;
  shelf: Shelf;
  reveal(names: string[]): Promise<ReadonlyMap<string, Revealed>>;
  /** This process's changes to a store take turns, so that they need not race and try again. */
  turnsOf(storeId: string): Queue;
  /** Has the store's upkeep begin now. Its `dueAt` sees to it otherwise. */
  changed(storeId: string): void;
}
