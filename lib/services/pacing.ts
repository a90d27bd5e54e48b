import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Pacing } from '@/lib/nodes/runner';
import type { Sql } from '@/lib/platform/database';
import { Slots } from '@/lib/platform/slots';
import { DAY_MS } from '@/lib/time';

const CLOSE = `INSERT INTO "Tally" ("key", "count", "endsAt") VALUES (?, 1, ?)
  ON CONFLICT ("key") DO UPDATE SET "endsAt" = excluded."endsAt" WHERE "Tally"."endsAt" <= ? RETURNING "endsAt"`;
const READ = 'SELECT "endsAt" FROM "Tally" WHERE "key" = ?';

/** A process's steps wait in line, so that only the first of them asks the database. */
const lines = new LRUCache<string, Slots>({ max: 10_000, memoMethod: () => new Slots(1, 1) });

/**
 * One row says until when a host is closed to the workspace. No turn is booked ahead, so a cancelled step leaves no
 * gap, and a Retry-After holds back those who are already waiting.
 */
export function createPacing(workspaceId: string, sql: Sql): Pacing {
  const keyOf = (host: string) => `pace:${workspaceId}:${host}`;
  const close = async (host: string, until: number, ifOpenBy: number) =>
    (await sql.mutate(CLOSE, [keyOf(host), new Date(until), new Date(ifOpenBy)])).length > 0;

  async function take(host: string, gapMs: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      const [row] = await sql.query<{ endsAt: number }>(READ, [keyOf(host)]);
      const now = Date.now();
      const waitMs = (row?.endsAt ?? 0) - now;
      if (waitMs > Math.max(gapMs, LIMITS.retryAfterSeconds * 1000)) {
        const message = `${host} takes no more requests until ${new Date(now + waitMs).toISOString()}. Run this again then.`;
        throw new MillraceError('RATE_LIMITED', message, { transient: true, retryAfterMs: waitMs });
      }
      if (waitMs > 0) await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
      else if (await close(host, now + Math.ceil(gapMs), now)) return;
    }
  }

  return {
    turn: (host, gapMs, signal) =>
      lines.memo(keyOf(host)).run({ workspaceId, signal }, () => take(host, gapMs, signal)),
    async hold(host, ms) {
      const until = Date.now() + Math.min(ms, DAY_MS);
      await close(host, until, until);
    },
  };
}
