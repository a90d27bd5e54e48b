import { LRUCache } from 'lru-cache';
import type { McpPool } from '@/lib/ai/mcp';
import { hasCode, MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import { ConflictError, type Sql } from '@/lib/platform/database';
import type { Log } from '@/lib/platform/log';
import { Roster } from '@/lib/platform/roster';
import type { Services } from '@/lib/services';
import type { RunView } from '@/lib/services/runs/schema';
import { parseSignal } from '@/lib/services/runs/signals';
import type { Driver } from './driver';
import { Execution, type Host, type Opening } from './execution';
import { GroupCommit } from './group-commit';
import { claimRun, FIRST_FENCE, type RunLease, readJournalBytes, readLease, readSignals } from './journal';
import { LEASE_MS } from './lease';
import { News } from './news';
import type { Observer } from './observer';
import { Places } from './places';
import { endStranded } from './stranded';
import { Watchers } from './watchers';

const PARKED_BYTES = 64 * 1024 * 1024;
const EXECUTION_BYTES = 32 * 1024;
const WIND_DOWN_SHARE = 1 / 30;
/** With the longest request after it, this stays under the two hours that Inngest allows a step. */
const LONGEST_HOLD_MS = 50 * 60_000;

export function shuttingDown(): MillraceError {
  return new MillraceError('SHUTTING_DOWN', 'The server is stopping. Try again in a moment.', { transient: true });
}

/** The runs that this process holds a lease on. */
export class Executions implements Host {
  readonly group: GroupCommit;
  readonly watchers = new Watchers();
  /** Hears that the failure of a run is on disk. */
  failed: (() => void) | undefined;
  readonly news = new News();
  readonly places = new Places(LIMITS.activeRunsPerWorkspace, LIMITS.activeRunBytes);
  readonly chromium: Host['chromium'];
  readonly log: Log;
  readonly sql: Sql;
  expectsStop = false;
  stopping = false;
  /** Tells other processes that a run has changed. */
  announce: ((runId: string) => void) | undefined;
  private readonly live = new Roster<string, Execution>();
  /** Spares a run that waits again and again from reading its whole journal each time. */
  private readonly parked = new LRUCache<string, Execution>({
    maxSize: PARKED_BYTES,
    sizeCalculation: ({ bytes }) => EXECUTION_BYTES + 4 * bytes,
  });
  private shedding = new Set<string>();
  private readonly advancing = new Roster<string, Promise<boolean>>();
  private readonly departures = new Roster<string, (() => void)[]>();

  constructor(
    platform: Platform,
    private readonly services: Services,
    readonly mcp: McpPool,
    private readonly driver: Driver,
    readonly observers: Observer[],
    readonly act: Host['act'],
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

  historyHeld(runId: string): Execution['history'] | undefined {
    return this.live.get(runId)?.history;
  }

  /** The size of the journal of a run that is not held. */
  async bytesOf(runId: string): Promise<number> {
    return this.parked.peek(runId)?.bytes ?? readJournalBytes(this.sql, runId);
  }

  open(opening: Opening): Execution {
    return this.admit(new Execution(this, opening));
  }

  /**
   * Takes the run's lease if it is due or has signals, takes those in, and drives the run until it ends or waits.
   * Resolves earlier, once the signals have had their effect and that is on disk, to whether this process has the run.
   */
  advance(runId: string): Promise<boolean> {
    const attempt = () => this.claimAndDrive(runId);
    const advance = (this.advancing.get(runId)?.then(attempt, attempt) ?? attempt()).finally(() => {
      if (this.advancing.get(runId) === advance) this.advancing.delete(runId);
    });
    this.advancing.set(runId, advance);
    return advance;
  }

  /** A failure leaves the row as it was, so a later sweep tries again. */
  async tryToAdvance(runId: string): Promise<void> {
    await this.advance(runId).catch((err) => this.log.error({ runId, err }, 'run could not be advanced'));
  }

  /** A run as it is stored, whoever has it. */
  async view(runId: string): Promise<RunView | undefined> {
    const row = await readLease(this.sql, runId);
    return row && this.services.workspace(row.workspaceId).runs.get(runId);
  }

  committed(run: RunView, isFirst: boolean): void {
    this.watchers.changed(run);
    if (run.status === 'failed') this.failed?.();
    // Before its first commit nobody else can know a run's id.
    if (!isFirst) this.announce?.(run.id);
  }

  left(execution: Execution, wakeAt: number | null, loss?: unknown): void {
    const { runId, workspaceId, bytes, history, lease } = execution;
    if (this.live.get(runId) !== execution) return;
    this.live.delete(runId);
    if (loss && !(loss instanceof ConflictError))
      this.log.error({ runId, err: loss }, 'run dropped until its lease ends');
    if (!loss && !history.ended) this.parked.set(runId, execution);
    this.places.leave(execution);
    const isNew = lease.fence === FIRST_FENCE;
    if (!loss) this.driver.left({ id: runId, workspaceId, bytes, isNew, ended: history.ended, wakeAt });
    for (const resolve of this.departures.get(runId) ?? []) resolve();
    this.departures.delete(runId);
  }

  /** Renews the leases, counts the runs that have become large, and has each run that has used a slice of time give its lease up. */
  tend(sliceMs = Number.POSITIVE_INFINITY): void {
    const now = Date.now();
    for (const execution of this.live.values()) {
      this.places.memory.add(execution);
      const { renewedAt, takenAt } = execution.lease;
      if (renewedAt < now - LEASE_MS / 3) execution.lease.touch();
      const age = now - takenAt;
      if (age < sliceMs || this.stopping) continue;
      // A slow step must not hold up the branches beside it, so a run that cannot wind down in time gets another slice.
      if (age % sliceMs < sliceMs * WIND_DOWN_SHARE || age > LONGEST_HOLD_MS) execution.yield();
      else execution.drive();
    }
  }

  /** Has the runs that growth has left no memory for give their leases up, so that they go back in line. */
  shed(): void {
    const overflow = new Set(this.places.memory.overflow.map(({ runId }) => runId));
    // One that a slow step has kept here goes on with its other branches once there is room again.
    for (const runId of this.shedding) {
      const execution = this.live.get(runId);
      if (execution?.lease.held && !overflow.has(runId) && !this.stopping) execution.drive();
    }
    for (const runId of overflow) this.live.get(runId)?.yield();
    this.shedding = overflow;
  }

  /** Lets the steps in flight finish. Those that outlast the grace are left as a crash would leave them. */
  async stop(graceMs: number): Promise<void> {
    this.stopping = true;
    const deadline = setTimeout(() => {
      for (const { lease } of this.live.values()) lease.abandon(shuttingDown());
    }, graceMs);
    for (const execution of this.live.values()) execution.stop(shuttingDown());
    await Promise.allSettled(this.advancing.values());
    await Promise.all(this.live.values().map(({ runId }) => this.departure(runId)));
    clearTimeout(deadline);
    this.watchers.close();
    this.news.close();
  }

  private admit(execution: Execution): Execution {
    this.live.set(execution.runId, execution);
    this.places.take(execution);
    return execution;
  }

  /** Resolves when the run is not in this process. */
  departure(runId: string): Promise<void> {
    return new Promise((resolve) => {
      if (this.live.has(runId)) this.departures.set(runId, [...(this.departures.get(runId) ?? []), resolve]);
      else resolve();
    });
  }

  private async claimAndDrive(runId: string): Promise<boolean> {
    let signals = await readSignals(this.sql, runId);
    let execution = this.live.get(runId);
    if (!execution?.lease.held) {
      await this.departure(runId);
      execution = await this.claim(runId, signals.length > 0);
      if (!execution) return false;
      // Another process may have taken some in the meantime.
      if (signals.length > 0) signals = await readSignals(this.sql, runId);
      this.admit(execution);
    }
    for (const { id, body } of signals) execution.take(id, parseSignal(body));
    if (this.stopping) execution.yield();
    else execution.drive();
    await execution.lease.sync();
    return true;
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

  private async load(run: RunLease): Promise<Execution | undefined> {
    const workspace = this.services.workspace(run.workspaceId);
    const { history, length: sequence } = await workspace.runs.history(run.id);
    const claimed = { run, fence: run.fence + 1, sequence, history, workspace };
    const version = await workspace.versions
      .get(run.versionId)
      .catch((error) => (hasCode(error, 'CHECKS_FAILED') ? endStranded(this, claimed, error) : Promise.reject(error)));
    if (!version) return undefined;
    const { values } = await workspace.variables.at(history.variablesRevision);
    return new Execution(this, { ...claimed, graph: version.graph, variables: values });
  }
}
