import { RUN } from '@/lib/engine/address';
import type { Entry } from '@/lib/engine/entries';
import type { History } from '@/lib/engine/history';
import { MillraceError } from '@/lib/errors';
import type { Statement } from '@/lib/platform/database';
import { deleteStop } from '@/lib/services/caps/books';
import type { RunStatus, RunView } from '@/lib/services/runs/schema';
import { toRunView } from '@/lib/services/runs/views';
import { countRun } from '@/lib/services/usage/ledger';
import { Bulk } from './bulk';
import type { Committer, GroupCommit } from './group-commit';
import * as journal from './journal';
import { reportFailure } from './triggers/failures';

export const LEASE_MS = 15_000;
const RETRY_MS = 500;

/** How a run stands at the moment of a commit. */
export interface Standing {
  status: RunStatus;
  /** While anything is under way the lease is kept. Otherwise this commit gives it up. */
  busy: boolean;
  /** When a run that gives up its lease must be woken. */
  wakeAt: number | null;
}

export interface LeaseHolder {
  standing(): Standing;
  /** The commit that gives up the lease is on its way. From here on nothing may be written. */
  releasing(): void;
  committed(run: RunView, isFirst: boolean): void;
  released(wakeAt: number | null): void;
  /** Someone else has the run now, or the commit can never succeed. */
  lost(error: unknown): void;
}

interface Waiter {
  resolve(run: RunView): void;
  reject(error: unknown): void;
}

interface Commit {
  /** Whether an earlier commit has stored the run. */
  wasStored: boolean;
  statements: Statement[];
  waiters: Waiter[];
  standing: Standing;
  run: RunView;
}

/** The right to write one run. Every commit renews it, and is refused if a later claim has raised the fence. */
export class Lease implements Committer {
  /** False from the moment it is being given up, or is lost. */
  held = true;
  takenAt = Date.now();
  renewedAt = 0;
  /** The end of the lease by the last commit that is known to have landed. */
  private confirmedUntil = 0;
  private extras: Statement[] = [];
  private waiters: Waiter[] = [];
  private current: Commit | undefined;
  private bulk: Bulk | undefined;
  private changedSince = false;
  private loss: unknown;
  /** As the count of runs has it. */
  private hadFailed: boolean;

  /** `sequence` is that of the next segment, and 0 for a run that is not stored yet. */
  constructor(
    readonly run: journal.RunIdentity,
    public fence: number,
    private sequence: number,
    private readonly history: History,
    private readonly group: GroupCommit,
    private readonly holder: LeaseHolder,
  ) {
    this.hadFailed = history.run.status === 'failed';
  }

  /** After a claim that followed this lease's own release. */
  regain(fence: number): void {
    this.fence = fence;
    this.held = true;
    this.takenAt = Date.now();
  }

  /** Adds a statement to the commit that carries the journal's latest entries. */
  attach(statement: Statement): void {
    this.extras.push(statement);
  }

  /** Asks for a commit. */
  touch(): void {
    if (this.current) this.changedSince = true;
    else if (this.held) this.group.enlist(this);
  }

  /** Resolves when all that the journal holds now is on disk. */
  sync(): Promise<RunView> {
    return new Promise((resolve, reject) => {
      if (!this.held) throw this.loss ?? new Error('The lease was given up.');
      this.waiters.push({ resolve, reject });
      this.touch();
    });
  }

  /**
   * Whether a write may still leave. Connecting takes time, and a process that froze meanwhile may wake after another
   * has taken the run and a person has had the write sent again. A lease that has run out is given up.
   */
  stillHolds(): boolean {
    if (Date.now() >= this.confirmedUntil) this.abandon(new Error('The lease ran out before a write could leave.'));
    return !this.loss;
  }

  get isBulky(): boolean {
    return this.bulk !== undefined;
  }

  isReady(): boolean {
    if (this.bulk && !this.bulk.lacksOutput(this.history)) return this.bulk.isDone;
    if (this.loss || this.current || !Bulk.isNeeded(this.history)) return true;
    this.bulk = new Bulk(this.run.workspaceId, this.history);
    this.bulk.done.then(
      () => this.touch(),
      (error) => this.abandon(error),
    );
    return false;
  }

  statements(): Statement[] {
    if (this.loss) return [];
    this.current ??= this.prepare();
    return this.current.statements;
  }

  committed(): void {
    if (!this.current) return;
    const { wasStored, waiters, standing, run } = this.current;
    this.current = undefined;
    this.confirmedUntil = this.renewedAt + LEASE_MS;
    // After a freeze or an outage, someone else may have the run by now. Nothing is sent until a commit shows otherwise.
    if (standing.busy && Date.now() > this.renewedAt + LEASE_MS / 2) {
      this.waiters.push(...waiters);
      this.changedSince = true;
    } else for (const { resolve } of waiters) resolve(run);
    this.holder.committed(run, !wasStored);
    if (!standing.busy) this.holder.released(standing.wakeAt);
    else if (this.changedSince) this.touch();
  }

  /** A stored run rides out a database outage, so that the outcome of a write in flight is not forgotten. */
  failed(error: unknown): void {
    if (this.current?.wasStored && error instanceof MillraceError && error.transient)
      setTimeout(() => this.group.enlist(this), RETRY_MS).unref();
    else this.abandon(error);
  }

  abandon(error: unknown): void {
    if (this.loss) return;
    this.loss = error;
    this.held = false;
    for (const { reject } of [...(this.current?.waiters ?? []), ...this.waiters]) reject(error);
    this.current = undefined;
    this.holder.lost(error);
  }

  private prepare(): Commit {
    const { history, run, waiters, extras } = this;
    const standing = this.holder.standing();
    const { status, busy, wakeAt } = standing;
    const { output, error, endedAt = null } = history.run;
    const { totalTokens, costNanos } = history.spending;
    this.renewedAt = Date.now();
    const state: journal.RunState = {
      status,
      output: status === 'succeeded' ? this.outputText() : null,
      error: status === 'failed' ? JSON.stringify(error) : null,
      totalTokens,
      costNanos,
      endedAt,
      leased: busy,
      dueAt: busy ? this.renewedAt + LEASE_MS : wakeAt,
    };

    const wasStored = this.sequence > 0;
    const statements = [wasStored ? journal.updateRun(run.id, this.fence, state) : journal.insertRun(run, state)];
    for (let body = history.segments.take(); body; body = history.segments.take())
      statements.push(journal.insertSegment(run, this.sequence++, body));
    this.bulk = undefined;
    this.extras = [];
    this.waiters = [];
    this.changedSince = false;
    if (!busy) {
      this.held = false;
      this.holder.releasing();
    }
    const view = toRunView(run, {
      status,
      output: output ?? null,
      error: error ?? null,
      totalTokens,
      costNanos,
      endedAt,
    });
    return {
      wasStored,
      statements: statements.concat(extras, this.counted(wasStored, busy)),
      waiters,
      standing,
      run: view,
    };
  }

  private outputText(): string | null {
    return this.bulk ? (this.bulk.output ?? null) : JSON.stringify(this.history.run.output);
  }

  /** What this commit changes in the count of runs, if anything. */
  private counted(wasStored: boolean, busy: boolean): Statement[] {
    const hasFailed = this.history.run.status === 'failed';
    const failed = Number(hasFailed) - Number(this.hadFailed);
    const workMs = busy ? 0 : Math.max(0, this.renewedAt - this.takenAt);
    this.hadFailed = hasFailed;
    if (wasStored && failed === 0 && workMs === 0) return [];
    return [countRun(this.run, { runs: Number(!wasStored), failed, workMs })];
  }

  /** The lists of approvals and of stopped runs follow the journal, in the same commit. */
  mirror(entry: Entry): void {
    if (entry.kind === 'answered' && entry.output === undefined)
      this.attach(journal.withdrawApproval(entry.detail.approvalId));
    else if (entry.kind === 'retried' && entry.address === RUN) this.attach(deleteStop(this.run.id));
    else if (entry.kind === 'failed' && entry.address === RUN)
      this.extras.push(
        ...reportFailure({
          run: this.run,
          error: entry.detail.error,
          at: entry.time,
          failureRun: this.history.failureRun,
        }),
      );
  }
}
