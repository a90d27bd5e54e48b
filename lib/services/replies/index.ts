import type { Sql } from '@/lib/platform/database';
import type { Store } from '../store';

const PUT = `INSERT INTO "CachedReply" ("workspaceId", "key", "reply", "expiresAt") VALUES (?, ?, ?, ?)
  ON CONFLICT ("workspaceId", "key") DO UPDATE SET "reply" = excluded."reply", "expiresAt" = excluded."expiresAt"`;
const SWEEP = 'DELETE FROM "CachedReply" WHERE "expiresAt" <= ?';

/** The reply cache. It is on the path of a run, so it speaks plain SQL. */
export function createReplies(store: Store, sql: Sql) {
  const { workspaceId } = store;
  return {
    async get(key: string): Promise<unknown> {
      const where = '"key" = ? AND "expiresAt" > ?';
      const [row] = await store.select<{ reply: string }>('CachedReply', '"reply"', where, [key, new Date()]);
      return row && JSON.parse(row.reply);
    },

    /** Also removes every expired reply, so that those of a workspace that has stopped caching go too. */
    async put(key: string, reply: unknown, seconds: number): Promise<void> {
      const now = Date.now();
      // Apart, since two transactions that each sweep and then write could lock each other's rows.
      await sql.transact([{ sql: SWEEP, params: [new Date(now)] }]);
      const expiresAt = new Date(now + seconds * 1000);
      await sql.transact([{ sql: PUT, params: [workspaceId, key, JSON.stringify(reply), expiresAt] }]);
    },
  };
}
