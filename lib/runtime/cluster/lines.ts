import type { Sql } from '@/lib/platform/database';
import { type DueRun, readOverdue } from '../journal';

/** The courier keeps a workspace's wake-ups in order, give or take this much. */
const DISORDER_MS = 1000;
const REQUEUE_SIZE = 200;

/** Each workspace's runs that are due and that no process has taken, in the order of their wake-ups. */
export class Lines {
  private lengths = new Map<string, number>();
  /** By workspace, when the latest wake-up that has arrived here was sent. */
  private readonly arrivals = new Map<string, number>();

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
    return dueAt < lostBefore ? this.sendToBack(workspaceId, lostBefore, REQUEUE_SIZE) : [];
  }

  /** The id of the run that has waited longest, unless its own wake-up may be about to arrive. */
  async takeHead(workspaceId: string): Promise<string | undefined> {
    if (this.lengthOf(workspaceId) === 0) return undefined;
    return (await this.sendToBack(workspaceId, Date.now() - DISORDER_MS, 1))[0];
  }

  /** Moving them keeps every other process from picking the same runs. */
  private async sendToBack(workspaceId: string, dueBefore: number, limit: number): Promise<string[]> {
    const runs = await this.sql.mutate<{ id: string }>(
      `UPDATE "Run" SET "dueAt" = ? WHERE "id" = ANY(ARRAY(
        SELECT "id" FROM "Run" WHERE "workspaceId" = ? AND "dueAt" < ? ORDER BY "dueAt" LIMIT ? FOR UPDATE SKIP LOCKED
      )) RETURNING "id"`,
      [new Date(), workspaceId, new Date(dueBefore), limit],
    );
    return runs.map(({ id }) => id);
  }
}
