import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Sql } from '@/lib/platform/database';
import { type DueRun, readOverdue } from '../due';
import { FIRST_FENCE } from '../journal';

/** The courier keeps a workspace's wake-ups in order, give or take this much. */
const DISORDER_MS = 1000;
const REQUEUE_SIZE = 200;
/** Nobody has claimed it since it was stored. Such a run may never have had a wake-up of its own. */
const IS_NEW = `("fence" = ${FIRST_FENCE} AND NOT "leased")`;

/** Each workspace's runs that are due and that no process has taken, in the order of their wake-ups. */
export class Lines {
  private lengths = new Map<string, number>();
  /** By workspace, when the latest wake-up that has arrived here was sent. */
  private readonly arrivals = new Map<string, number>();
  /** By workspace, the takers who share the latest statement. */
  private readonly takings = new Map<string, { count: number; isOpen: boolean; ids: Promise<string[]> }>();

  constructor(private readonly sql: Sql) {}

  lengthOf(workspaceId: string): number {
    return this.lengths.get(workspaceId) ?? 0;
  }

  delivered(workspaceId: string, sentAt: number): void {
    this.arrivals.set(workspaceId, Math.max(sentAt, this.arrivals.get(workspaceId) ?? 0));
  }

  async readHeads(): Promise<DueRun[]> {
    const heads = await readOverdue(this.sql, Date.now(), 1);
    this.lengths = new Map(heads.map(({ workspaceId, backlog }) => [workspaceId, backlog]));
    for (const workspaceId of this.arrivals.keys())
      if (!this.lengths.has(workspaceId)) this.arrivals.delete(workspaceId);
    return heads;
  }

  /** Gives the ids of the runs whose wake-ups must be lost, since a later one has arrived. */
  async requeueOvertaken({ workspaceId, dueAt }: DueRun): Promise<string[]> {
    const lostBefore = (this.arrivals.get(workspaceId) ?? 0) - DISORDER_MS;
    return dueAt < lostBefore ? this.sendToBack(workspaceId, lostBefore, REQUEUE_SIZE, 'begun') : [];
  }

  /** The id of the begun run that has waited longest, unless its own wake-up may be about to arrive. */
  async takeHead(workspaceId: string): Promise<string | undefined> {
    return (await this.sendToBack(workspaceId, Date.now() - DISORDER_MS, 1, 'begun'))[0];
  }

  /** The id of the new run that has waited longest. Those who ask while a statement is under way share the next. */
  async takeNew(workspaceId: string): Promise<string | undefined> {
    const earlier = this.takings.get(workspaceId);
    const taking = earlier?.isOpen ? earlier : this.openTaking(workspaceId, earlier?.ids);
    const place = taking.count++;
    return (await taking.ids)[place];
  }

  private openTaking(workspaceId: string, earlier: Promise<unknown> | undefined) {
    const take = async (): Promise<string[]> => {
      await Promise.allSettled([earlier, nextTurn()]);
      taking.isOpen = false;
      return this.sendToBack(workspaceId, Date.now() + 1, taking.count, 'new').finally(() => {
        if (this.takings.get(workspaceId) === taking) this.takings.delete(workspaceId);
      });
    };
    const taking = { count: 0, isOpen: true, ids: take() };
    this.takings.set(workspaceId, taking);
    return taking;
  }

  /** Moving them keeps every other process from picking the same runs. A new one is new no longer, however short its line. */
  private async sendToBack(
    workspaceId: string,
    dueBefore: number,
    limit: number,
    which: 'new' | 'begun',
  ): Promise<string[]> {
    const [change, only] = which === 'new' ? [', "fence" = "fence" + 1', IS_NEW] : ['', `NOT ${IS_NEW}`];
    const runs = await this.sql.mutate<{ id: string }>(
      `UPDATE "Run" SET "dueAt" = ?${change} WHERE "id" = ANY(ARRAY(
        SELECT "id" FROM "Run" WHERE "workspaceId" = ? AND "dueAt" < ? AND ${only}
        ORDER BY "dueAt" LIMIT ? FOR UPDATE SKIP LOCKED
      )) RETURNING "id"`,
      [new Date(), workspaceId, new Date(dueBefore), limit],
    );
    return runs.map(({ id }) => id);
  }
}
