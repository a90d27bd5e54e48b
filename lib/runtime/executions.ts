import { LRUCache } from 'lru-cache';
import type { McpPool } from '@/lib/ai/mcp';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import { ConflictError, type Sql } from '@/lib/platform/database';
import type { Log } from '@/lib/platform/log';
import type { Outbound } from '@/lib/platform/outbound';
import type { Services } from '@/lib/services';
import { parseSignal } from '@/lib/services/runs/signals';
import { Execution, type Host, type Opening } from './execution';
import { GroupCommit } from './group-commit';
import { claimRun, type RunLease, readLease, readSignals } from './journal';
import { LEASE_MS } from './lease';
import { Places } from './places';
import { Turns } from './turns';
import { Watchers } from './watchers';

/** How a run that is not in memory gets back here in time. */
export interface Driver {
  wake(run: { id: string; workspaceId: string }, at: number): void;
}

const PARKED_BYTES = 64 * 1024 * 1024;
const EXECUTION_BYTES = 32 * 1024;

export function shuttingDown(): MillraceError {
  return new MillraceError('SHUTTING_DOWN', 'The server is stopping. Try again in a moment.', { transient: true });
}

/** The runs that this process holds a lease on. */
export class Executions implements Host {
  readonly group: GroupCommit;
  readonly turns = new Turns();
  readonly watchers = new Watchers();
  readonly places = new Places(LIMITS.activeRunsPerWorkspace);
  readonly chromium: Host['chromium'];
  readonly log: Log;
  readonly sql: Sql;
  stopping = false;
  private readonly live = new Map<string, Execution>();
  /** Spares a run that waits again and again from reading its whole journal each time. */
  private readonly parked = new LRUCache<string, Execution>({
    maxSize: PARKED_BYTES,
    sizeCalculation: ({ history }) => EXECUTION_BYTES + 4 * history.segments.bytes,
  });
  private readonly advancing = new Map<string, Promise<void>>();
  private readonly departures = new Map<string, (() => void)[]>();

  constructor(
    platform: Platform,
    private readonly services: Services,
    readonly outbound: Outbound,
    readonly mcp: McpPool,
    private readonly driver: Driver,
  ) {
    this.sql = platform.database.sql;
    this.log = platform.log;
    this.chromium = platform.settings.chromium;
    this.group = new GroupCommit(this.sql);
  }

  isAdvancing(runId: string): boolean {
    return this.advancing.has(runId);
  }

  holds(runId: string): boolean {
    return this.live.has(runId) || this.isAdvancing(runId);
  }

  open(opening: Opening): Execution {
    return this.admit(new Execution(this, opening));
  }

  /**
   * Takes the run's lease if it is due or has signals, takes those in, and drives the run until it ends or waits.
   * Resolves earlier, once the signals have had their effect and that is on disk.
   */
  advance(runId: string): Promise<void> {
    const attempt = () => this.claimAndDrive(runId);
    const advance = (this.advancing.get(runId)?.then(attempt, attempt) ?? attempt()).finally(() => {
      if (this.advancing.get(runId) === advance) this.advancing.delete(runId);
    });
    this.advancing.set(runId, advance);
    return advance;
  }

  left(execution: Execution, wakeAt: number | null, loss?: unknown): void {
    const { runId, history, lease } = execution;
    if (this.live.get(runId) !== execution) return;
    this.live.delete(runId);
    if (loss && !(loss instanceof ConflictError))
      this.log.error({ runId, err: loss }, 'run dropped until its lease ends');
    if (!loss && !history.ended) this.parked.set(runId, execution);
    this.places.leave(lease.run.workspaceId);
    if (wakeAt !== null) this.driver.wake(lease.run, wakeAt);
    for (const resolve of this.departures.get(runId) ?? []) resolve();
    this.departures.delete(runId);
  }

  renewLeases(): void {
    const stale = Date.now() - LEASE_MS / 3;
    for (const { lease } of this.live.values()) if (lease.renewedAt < stale) lease.touch();
  }

  /** Lets the steps in flight finish. Those that outlast the grace are left as a crash would leave them. */
  async stop(graceMs: number): Promise<void> {
    this.stopping = true;
    const deadline = setTimeout(() => {
      for (const { lease } of this.live.values()) lease.abandon(shuttingDown());
    }, graceMs);
    for (const execution of this.live.values()) execution.yield();
    await Promise.allSettled(this.advancing.values());
    await Promise.all([...this.live.keys()].map((runId) => this.departure(runId)));
    clearTimeout(deadline);
    this.watchers.close();
  }

  private admit(execution: Execution): Execution {
    this.live.set(execution.runId, execution);
    this.places.take(execution.workspace.id);
    return execution;
  }

  private departure(runId: string): Promise<void> {
    return new Promise((resolve) => {
      if (this.live.has(runId)) this.departures.set(runId, [...(this.departures.get(runId) ?? []), resolve]);
      else resolve();
    });
  }

  private async claimAndDrive(runId: string): Promise<void> {
    const signals = await readSignals(this.sql, runId);
    let execution = this.live.get(runId);
    if (!execution?.lease.held) {
      await this.departure(runId);
      execution = await this.claim(runId, signals.length > 0);
      if (!execution) return;
      this.admit(execution);
    }
    for (const { id, body } of signals) execution.take(id, parseSignal(body));
    if (this.stopping) execution.yield();
    else execution.drive();
    await execution.lease.sync();
  }

  private async claim(runId: string, signalled: boolean): Promise<Execution | undefined> {
    const row = await readLease(this.sql, runId);
    const now = Date.now();
    const due = row?.dueAt != null && row.dueAt <= now;
    if (!row || this.stopping || !(due || (signalled && !row.leased))) return undefined;
    try {
      await this.group.write(claimRun(runId, row.fence, now, now + LEASE_MS));
    } catch (error) {
      if (error instanceof ConflictError) return undefined;
      throw error;
    }

    const parked = this.parked.get(runId);
    this.parked.delete(runId);
    if (parked?.lease.fence !== row.fence) return this.load(row);
    parked.lease.regain(row.fence + 1);
    return parked;
  }

  private async load(run: RunLease): Promise<Execution> {
    const workspace = this.services.workspace(run.workspaceId);
    const { history, length: sequence } = await workspace.runs.history(run.id);
    const { graph } = await workspace.versions.get(run.versionId);
    const { values } = await workspace.variables.at(history.variablesRevision);
    return new Execution(this, { run, fence: run.fence + 1, sequence, history, graph, variables: values, workspace });
  }
}
