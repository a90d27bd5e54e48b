import type { Sql } from '@/lib/platform/database';
import type { Driver, Executions } from './executions';
import { expireLeases, readDue, readSignalled } from './journal';

const SWEEP_MS = 1000;
const SWEEP_SIZE = 500;

/** The driver for a single server: it finds in the database what is due, and advances it in this process. */
export class EmbeddedDriver implements Driver {
  private executions: Executions | undefined;
  private timer: NodeJS.Timeout | undefined;
  private sweepAt = Number.POSITIVE_INFINITY;
  private sweeping: Promise<void> | undefined;

  constructor(private readonly sql: Sql) {}

  /** The instance's lock shows that no other server is alive, so interrupted runs need not wait for their leases. */
  async start(executions: Executions): Promise<void> {
    await this.sql.transact([expireLeases(Date.now())]);
    this.executions = executions;
    this.sweepBy(0);
  }

  wake(run: { id: string; workspaceId: string }, at: number): void {
    if (at <= Date.now()) this.enter(run);
    else this.sweepBy(at);
  }

  async stop(): Promise<void> {
    this.executions = undefined;
    clearTimeout(this.timer);
    await this.sweeping;
  }

  private enter({ id, workspaceId }: { id: string; workspaceId: string }): void {
    const places = this.executions?.places;
    places?.whenFree(workspaceId, id, () => {
      places.take(workspaceId);
      void this.advance(id).then(() => places.leave(workspaceId));
    });
  }

  /** A failure leaves the row as it was, so a later sweep tries again. */
  private async advance(runId: string): Promise<void> {
    const { executions } = this;
    await executions?.advance(runId).catch((err) => executions.log.error({ runId, err }, 'run could not be advanced'));
  }

  private sweepBy(time: number): void {
    if (time >= this.sweepAt || !this.executions) return;
    this.sweepAt = time;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.beginSweep, Math.min(Math.max(time - Date.now(), 0), SWEEP_MS));
  }

  private readonly beginSweep = (): void => {
    const { executions } = this;
    this.sweepAt = Number.POSITIVE_INFINITY;
    if (!executions) return;
    this.sweepBy(Date.now() + (this.sweeping ? 10 : SWEEP_MS));
    this.sweeping ??= this.sweep(executions)
      .catch((err) => executions.log.error({ err }, 'due runs could not be read'))
      .finally(() => {
        this.sweeping = undefined;
      });
  };

  private async sweep(executions: Executions): Promise<void> {
    executions.renewLeases();
    for (const { runId } of await readSignalled(this.sql, SWEEP_SIZE)) {
      if (!executions.isAdvancing(runId)) void this.advance(runId);
    }
    const now = Date.now();
    const upcoming = await readDue(this.sql, now + SWEEP_MS, executions.places.fullWorkspaces, SWEEP_SIZE);
    const idle = upcoming.filter(({ id }) => !executions.holds(id));
    for (const run of idle) this.wake(run, run.dueAt);
    if (upcoming.length === SWEEP_SIZE) this.sweepBy(Math.max(now + 20, upcoming.at(-1)?.dueAt ?? 0));
  }
}
