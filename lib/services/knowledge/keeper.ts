import type { Sql } from '@/lib/platform/database';
import type { Log } from '@/lib/platform/log';
import type { Outbound } from '@/lib/platform/outbound';
import { HOUR_MS } from '@/lib/time';
import type { Line } from './placements';
import type { Scope } from './scope';
import { storeById, UPKEEP_PATIENCE_MS } from './stores';
import { expire, keepUp, prepareIndex } from './upkeep';

const SWEEP_MS = 1000;
const EXPIRY_MS = HOUR_MS;
/** A smaller store's index is built in a moment. */
const WARMED_CHUNKS = 5000;

type Found = { workspaceId: string; storeId: string };

/** Calls `keepUp` for each store that has changed here, or that the database says is due. It holds no work itself. */
export class Keeper {
  private readonly controller = new AbortController();
  private readonly running = new Map<string, Promise<void>>();
  private readonly changedAgain = new Set<string>();
  private readonly timers: NodeJS.Timeout[];

  constructor(
    private readonly sql: Sql,
    private readonly log: Log,
    private readonly scopeOf: (workspaceId: string) => Scope,
    private readonly outboundOf: (workspaceId: string) => Outbound,
  ) {
    // What a crash interrupted need not wait its turn.
    this.run('sweep', () => this.sweep(Date.now() + 2 * UPKEEP_PATIENCE_MS));
    this.run('expiry', () => this.expireAll());
    this.run('warming', () => this.warm());
    this.timers = [
      setInterval(() => this.run('sweep', () => this.sweep(Date.now())), SWEEP_MS).unref(),
      setInterval(() => this.run('expiry', () => this.expireAll()), EXPIRY_MS).unref(),
    ];
  }

  attend({ workspaceId, storeId }: Found): void {
    this.run(storeId, () => keepUp(this.scopeOf(workspaceId), storeId, this.lineOf(workspaceId)));
  }

  async stop(): Promise<void> {
    for (const timer of this.timers) clearInterval(timer);
    this.controller.abort();
    await Promise.all(this.running.values());
  }

  private lineOf(workspaceId: string): Line {
    return { outbound: this.outboundOf(workspaceId), signal: this.controller.signal };
  }

  /** One at a time under each name. A call that comes meanwhile has it run once more. */
  private run(name: string, work: () => Promise<void>): void {
    const { signal } = this.controller;
    if (signal.aborted) return;
    if (this.running.has(name)) {
      this.changedAgain.add(name);
      return;
    }
    const ending = work()
      .catch((err) => signal.aborted || this.log.warn({ err, name }, 'the upkeep of a store failed'))
      .then(() => {
        this.running.delete(name);
        if (this.changedAgain.delete(name)) this.run(name, work);
      });
    this.running.set(name, ending);
  }

  /** Putting the time off is the claim, so that of several processes one takes each store. */
  private async sweep(until: number): Promise<void> {
    const due = [new Date(until)];
    if ((await this.sql.query('SELECT 1 FROM "KnowledgeStore" WHERE "dueAt" <= ? LIMIT 1', due)).length === 0) return;
    const claim =
      'UPDATE "KnowledgeStore" SET "dueAt" = ? WHERE "dueAt" <= ? RETURNING "workspaceId", "id" AS "storeId"';
    for (const found of await this.sql.mutate<Found>(claim, [new Date(Date.now() + UPKEEP_PATIENCE_MS), ...due]))
      this.attend(found);
  }

  /** Builds the indexes that a query would wait longest for, until half of the memory is taken. */
  private async warm(): Promise<void> {
    const text = `SELECT "workspaceId", "id" AS "storeId" FROM "KnowledgeStore"
      WHERE "name" IS NOT NULL AND "chunks" >= ${WARMED_CHUNKS} ORDER BY "chunks" DESC`;
    let used = 0;
    for (const { workspaceId, storeId } of await this.sql.query<Found>(text, [])) {
      const scope = this.scopeOf(workspaceId);
      if (used > scope.shelf.capacity / 2) return;
      used += await prepareIndex(scope, await storeById(scope, storeId), this.lineOf(workspaceId));
    }
  }

  private async expireAll(): Promise<void> {
    const text = `SELECT "workspaceId", "id" AS "storeId" FROM "KnowledgeStore"
      WHERE "name" IS NOT NULL AND "id" IN (SELECT "storeId" FROM "KnowledgeEdition" WHERE "expiresAt" < ?)`;
    for (const { workspaceId, storeId } of await this.sql.query<Found>(text, [new Date()])) {
      await expire(this.scopeOf(workspaceId), storeId, this.lineOf(workspaceId));
    }
  }
}
