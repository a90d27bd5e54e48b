import type { Sql } from '@/lib/platform/database';
import type { Departure, Driver } from './driver';
import { readDue, readSignalled } from './due';
import type { Executions } from './executions';
import { expireLeases } from './journal';
import type { Guest } from './places';

const SWEEP_MS = 1000;
const SWEEP_SIZE = 500;

/** The driver for a single server: it finds in the database what is due, and advances it in this process. */
export class EmbeddedDriver implements Driver {
  readonly beginsEveryRun = true;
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

  queued(workspaceId: string): number {
    return this.executions?.places.lineLength(workspaceId) ?? 0;
  }

  left({ id: runId, workspaceId, bytes, wakeAt }: Departure): void {
    if (wakeAt === null) return;
    if (wakeAt > Date.now()) this.sweepBy(wakeAt);
    else this.enqueue({ runId, workspaceId, bytes });
  }

  async signalled(runId: string): Promise<void> {
    await this.executions?.advance(runId);
  }

  async stop(): Promise<void> {
    this.executions = undefined;
    clearTimeout(this.timer);
    await this.sweeping;
  }

  private enqueue(guest: Guest): void {
    const { executions } = this;
    if (!executions || executions.stopping) return;
    const { places } = executions;
    places.whenFree(guest, () => void executions.tryToAdvance(guest.runId).then(() => places.leave(guest)));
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
    executions.tend();
    executions.shed();
    executions.places.review();
    for (const { id } of await readSignalled(this.sql, SWEEP_SIZE)) {
      if (!executions.isAdvancing(id)) void executions.tryToAdvance(id);
    }
    const now = Date.now();
    const { places } = executions;
    // Those in line are due too, and must not hide the rest.
    const size = SWEEP_SIZE + places.waitingForMemory;
    const upcoming = await readDue(this.sql, now + SWEEP_MS, places.fullWorkspaces, size);
    const due: Promise<Guest>[] = [];
    for (const { id: runId, workspaceId, dueAt } of upcoming) {
      if (executions.holds(runId) || places.isInLine(workspaceId, runId)) continue;
      if (dueAt > Date.now()) this.sweepBy(dueAt);
      else due.push(executions.bytesOf(runId).then((bytes) => ({ runId, workspaceId, bytes })));
    }
    for (const guest of await Promise.all(due)) this.enqueue(guest);
    if (upcoming.length === size) this.sweepBy(Math.max(now + 20, upcoming.at(-1)?.dueAt ?? 0));
  }
}
