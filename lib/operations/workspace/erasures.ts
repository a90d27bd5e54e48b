import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import type { Param, Statement } from '@/lib/platform/database';
import { Sweeper } from '@/lib/platform/sweeper';
import type { Services } from '@/lib/services';
import type { Whereabouts } from '@/lib/services/knowledge/erasing';
import { CREDENTIAL } from '@/lib/services/knowledge/schema';
import { suspending } from '@/lib/services/operator/policies';

interface Erasure {
  id: string;
  name: string;
  placements: string;
  requestedAt: number;
  dueAt: number;
}

const MINUTE_MS = 60_000;
/** By then every request and model call that was under way has ended, and has written whatever it will. */
const SETTLED_MS = LIMITS.outboundSeconds * 1000 + 5 * MINUTE_MS;
const RETRY_MS = 5 * MINUTE_MS;
/** A vector service that is gone for good must not keep the workspace's credentials here for ever. */
const GIVE_UP_MS = 24 * 60 * MINUTE_MS;

/** Whatever lets someone in, or starts something. */
const ENTRANCES = ['Membership', 'ApiKey', 'Invitation', 'Channel', 'Signal', 'OutgoingMail', 'BillingAccount'];
const ADD = `INSERT INTO "Erasure" ("id", "name", "placements", "requestedAt", "dueAt") VALUES (?, ?, ?, ?, ?)
  ON CONFLICT DO NOTHING`;
// Whoever holds one of these runs can commit nothing more, and so can touch nothing more.
const STOP_RUNS = `UPDATE "Run" SET "fence" = "fence" + 1, "dueAt" = NULL, "leased" = FALSE, "status" = 'cancelled'
  WHERE "workspaceId" || '' = ? AND "dueAt" >= ?`;
const DROP_CREDENTIALS = 'DELETE FROM "Credential" WHERE "workspaceId" = ? AND "name" NOT IN';
const CLAIM = 'UPDATE "Erasure" SET "dueAt" = ? WHERE "id" = ? AND "dueAt" = ? RETURNING "id"';

/** One commit puts a workspace out of reach. Its data then goes in passes, which any process can make or repeat. */
export function createErasures(platform: Platform, services: Services) {
  const {
    database: { sql },
    log,
  } = platform;
  const stopping = new AbortController();
  const { signal } = stopping;
  const run = (text: string, ...params: Param[]) => sql.transact([{ sql: text, params }]);
  let forgotten = new Set<string>();

  /** Gives why the vectors could not all be removed, if so. */
  async function clearVectors(id: string, placements: Whereabouts[]): Promise<string | null> {
    const { outbound } = await services.policies.read(id);
    const failures: string[] = [];
    for (const placement of placements) {
      await services
        .workspace(id)
        .knowledge.clear(placement, { outbound, signal })
        .catch((error) => {
          if (!(error instanceof MillraceError) || error.code === 'DATABASE_UNAVAILABLE') throw error;
          failures.push(`The vectors of ${id}-${placement.storeId}-${placement.id} remain. ${error.message}`);
        });
    }
    return failures.join(' ') || null;
  }

  async function pass({ id, name, placements: text, requestedAt }: Erasure): Promise<void> {
    const { removeData } = await import('./remove');
    const placements: Whereabouts[] = JSON.parse(text);
    const age = Date.now() - requestedAt;
    const error = await clearVectors(id, placements);
    const isLast = age >= (error ? GIVE_UP_MS : SETTLED_MS);
    const keys = placements.flatMap(
      ({ config }) => ('apiKey' in config && CREDENTIAL.exec(config.apiKey ?? '')?.[1]) || [],
    );
    await run(`${DROP_CREDENTIALS} (${['?', ...keys.map(() => '?')]})`, id, '', ...keys);
    await removeData(platform, id, isLast, signal);
    if (!isLast) {
      const dueAt = new Date(error ? Date.now() + RETRY_MS : requestedAt + SETTLED_MS);
      return run('UPDATE "Erasure" SET "dueAt" = ?, "error" = ? WHERE "id" = ?', dueAt, error, id);
    }
    if (error) log.error({ workspaceId: id, name, error }, 'Gave up removing the vectors of an erased workspace');
    await run('DELETE FROM "Erasure" WHERE "id" = ?', id);
  }

  async function takeTurn(erasure: Erasure): Promise<void> {
    const { id, dueAt } = erasure;
    if (dueAt > Date.now()) return;
    if ((await sql.mutate(CLAIM, [new Date(Date.now() + MINUTE_MS), id, new Date(dueAt)])).length === 0) return;
    await pass(erasure).catch(async (error) => {
      if (signal.aborted) return run('UPDATE "Erasure" SET "dueAt" = ? WHERE "id" = ?', new Date(), id);
      await run('UPDATE "Erasure" SET "error" = ? WHERE "id" = ?', error.message, id);
      throw error;
    });
  }

  const sweeper = new Sweeper(
    async (warn) => {
      const erasures = await sql.query<Erasure>('SELECT * FROM "Erasure" ORDER BY "dueAt"', []);
      // Every process sees the row, whichever makes the passes.
      for (const { id, placements } of erasures) if (!forgotten.has(id)) services.forget(id, JSON.parse(placements));
      forgotten = new Set(erasures.map(({ id }) => id));
      for (const erasure of erasures) if (!signal.aborted) await takeTurn(erasure).catch(warn);
    },
    (err) => log.error({ err }, 'An erasure could not go on. It will be tried again'),
  );

  return {
    start: () => void sweeper.look(),
    stop(): Promise<void> {
      stopping.abort();
      return sweeper.stop();
    },

    async begin({ id, name }: { id: string; name: string }, record: Statement): Promise<void> {
      const now = new Date();
      const placements = await services.workspace(id).knowledge.whereabouts();
      await sql.transact([
        { sql: ADD, params: [id, name, JSON.stringify(placements), now, now] },
        record,
        suspending(id, 'It has been erased.'),
        { sql: STOP_RUNS, params: [id, new Date(0)] },
        ...ENTRANCES.map((table) => ({ sql: `DELETE FROM "${table}" WHERE "workspaceId" = ?`, params: [id] })),
        { sql: 'DELETE FROM "Workspace" WHERE "id" = ?', params: [id] },
      ]);
      services.forget(id, placements);
      void sweeper.look();
    },
  };
}
