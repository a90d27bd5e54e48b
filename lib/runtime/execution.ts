import type { McpPool } from '@/lib/ai/mcp';
import { RUN } from '@/lib/engine/address';
import type { Task } from '@/lib/engine/frame';
import type { History } from '@/lib/engine/history';
import { Plan } from '@/lib/engine/plan';
import type { Answer } from '@/lib/engine/question';
import { hasCode, MillraceError } from '@/lib/errors';
import type { Environment, Graph } from '@/lib/graph/graph';
import { describeMissing } from '@/lib/graph/problems';
import type { JsonObject } from '@/lib/json';
import type { Chromium } from '@/lib/platform/chromium';
import type { Sql } from '@/lib/platform/database';
import type { Log } from '@/lib/platform/log';
import type { Outbound } from '@/lib/platform/outbound';
import { Secrets } from '@/lib/platform/secrets';
import { turns } from '@/lib/platform/turns';
import type { WorkspaceServices } from '@/lib/services';
import { insertStop } from '@/lib/services/caps/books';
import type { CapRefusal } from '@/lib/services/caps/cap';
import type { RunStatus, RunView } from '@/lib/services/runs/schema';
import type { Signal } from '@/lib/services/runs/signals';
import { Alarms } from './alarms';
import type { GroupCommit } from './group-commit';
import { deleteSignal, type RunIdentity } from './journal';
import { Lease, type LeaseHolder, type Standing } from './lease';
import { Gate } from './meter';
import type { Observer, RunObserver } from './observer';
import { perform, presentable } from './perform';
import type { Guest } from './places';
import { Rehearsal } from './rehearsal';
import { namingFailureRun } from './triggers/failure-run';
import type { Watchers } from './watchers';

const OUTAGE_PAUSE_MS = 500;
/** Past this, steps wait for a commit, whose text would otherwise be a second copy of all that the run holds. */
const MOST_PENDING_BYTES = 16 * 1024 * 1024;

/** A call of one of Millrace's own tools, with a member's rights. */
export interface Act {
  workspace: WorkspaceServices;
  member: string;
  tool: string;
  args: unknown;
}

/** What all the runs of a process share. */
export interface Host {
  act(act: Act): Promise<unknown>;
  group: GroupCommit;
  watchers: Watchers;
  sql: Sql;
  mcp: McpPool;
  chromium: Chromium | undefined;
  log: Log;
  observers: Observer[];
  /** The process has been told to stop, though it may not have come to its runs yet. */
  expectsStop: boolean;
  /** Takes in the signals stored for a run. */
  advance(runId: string): Promise<unknown>;
  committed(run: RunView, isFirst: boolean): void;
  /** The execution has given up its lease, or lost it. */
  left(execution: Execution, wakeAt: number | null, loss?: unknown): void;
}

export interface Opening {
  run: RunIdentity;
  fence: number;
  sequence: number;
  history: History;
  graph: Graph;
  variables: ReadonlyMap<string, unknown>;
  workspace: WorkspaceServices;
  /** Someone is about to follow the run, so its model calls stream before any watcher has arrived. */
  stream?: boolean;
}

/** One run, in memory, under a lease. It hands the plan's tasks to their runners until nothing more can be done. */
export class Execution implements LeaseHolder, Environment, Guest {
  readonly runId: string;
  readonly workspaceId: string;
  readonly history: History;
  readonly workspace: WorkspaceServices;
  readonly outbound: Outbound;
  readonly lease: Lease;
  readonly gate: Gate;
  readonly rehearsal: Rehearsal | undefined;
  readonly secrets = new Secrets();
  readonly alarms = new Alarms();
  /** The steps that wait for a decision, by approval id. */
  readonly answers = new Map<string, (answer: Answer) => void>();
  plan: Plan;
  /** How many things are under way that need this process: not those that only wait for a person or a time. */
  working = 0;
  private backingOff = 0;
  private readonly observers: RunObserver[];
  private readonly inFlight = new Map<string, Promise<void>>();
  private readonly signalsTaken = new Set<string>();
  private mode: 'queued' | 'driving' | 'yielding' = 'queued';
  private hasTurn = false;
  private stopper: AbortController | undefined;
  /** The steps that a cap has refused, while those in flight finish. */
  private refusals: { task: Task; refusal: CapRefusal; notes: JsonObject | undefined }[] = [];

  constructor(
    readonly host: Host,
    private readonly opening: Opening,
  ) {
    const { run, fence, sequence, history, workspace } = opening;
    this.runId = run.id;
    this.workspaceId = run.workspaceId;
    this.history = history;
    this.workspace = workspace;
    const failureRun = run.trigger === 'failure' ? run.id : history.failureRun;
    this.outbound = failureRun ? namingFailureRun(failureRun, workspace.outbound) : workspace.outbound;
    this.lease = new Lease(run, fence, sequence, history, host.group, this);
    this.observers = host.observers.flatMap((observer) => observer(opening) ?? []);
    history.observe = (entry) => {
      this.lease.mirror(entry);
      for (const observer of this.observers) observer.recorded(entry);
    };
    this.gate = new Gate(history, this.lease, workspace.caps);
    this.gate.writeOff();
    this.rehearsal = history.script && new Rehearsal(this, history.script);
    this.plan = this.newPlan();
  }

  variable(name: string): unknown {
    const value = this.opening.variables.get(name);
    if (value === undefined) throw new MillraceError('UNKNOWN_RESOURCE', describeMissing('variable', name));
    return value;
  }

  credential(name: string): string {
    return this.secrets.get(name);
  }

  get bytes(): number {
    return this.history.segments.bytes;
  }

  get listening(): boolean {
    return this.opening.stream === true || this.host.watchers.wantTokens(this.runId);
  }

  /** Begins, or goes on after a wait. */
  drive(): void {
    this.mode = 'driving';
    this.alarms.ringDue();
    this.wake();
  }

  /** Starts no more steps, and gives up the lease when those in flight are done. */
  yield(): void {
    this.mode = 'yielding';
    this.lease.touch();
  }

  /** Aborts when the process is stopping. */
  get stopSignal(): AbortSignal {
    this.stopper ??= new AbortController();
    return this.stopper.signal;
  }

  /** Yields, and calls off the steps that only wait for their turn. They begin again with the next holder. */
  stop(reason: MillraceError): void {
    this.yield();
    this.stopper ??= new AbortController();
    this.stopper.abort(reason);
  }

  /** Starts no more steps, and fails the run when those in flight are done, so that what they cost is kept. */
  stopForCap(task: Task, refusal: CapRefusal, notes: JsonObject | undefined): void {
    this.refusals.push({ task, refusal, notes });
  }

  /** Runs what is ready, and commits what has changed. */
  wake(): void {
    this.lease.touch();
    if (this.working === 0 && this.refusals.length > 0) this.haltIfRefused();
    if (this.hasTurn || !this.mayStep) return;
    this.hasTurn = true;
    turns.take(this.workspace.id, this.useTurn);
  }

  take(id: string, signal: Signal): void {
    const { history } = this;
    if (this.signalsTaken.has(id)) return;
    this.signalsTaken.add(id);
    this.lease.attach(deleteSignal(id));
    if (signal.kind === 'answer') {
      const { approvalId, answer } = signal;
      const address = history.questions.get(approvalId);
      if (address !== undefined) history.add('answered', address, { approvalId }, undefined, answer);
      this.answers.get(approvalId)?.(answer);
    } else if (signal.kind === 'cancel' && !history.ended) {
      history.add('cancelled', RUN, undefined);
      this.plan.stop();
    } else if (signal.kind === 'resume' && history.run.status === 'failed') {
      history.add('retried', RUN, { delayMs: 0 });
      this.plan = this.newPlan();
    }
  }

  /** A timeout is decided through the approval's row like any other answer, so that exactly one of them counts. */
  expire(approvalId: string): void {
    this.working++;
    this.workspace.approvals
      .expire(approvalId)
      .then(() => this.host.advance(this.runId))
      .catch((error) => {
        if (!hasCode(error, 'DATABASE_UNAVAILABLE')) this.lease.abandon(error);
        else if (this.lease.held) this.alarms.set(Date.now() + OUTAGE_PAUSE_MS, () => this.expire(approvalId));
      })
      .finally(() => this.finishWork());
  }

  /** Attempts at one address never overlap: a cancelled write is left to land, and the next attempt waits for it. */
  track(address: string, attempt: () => Promise<void>): void {
    this.working++;
    const flight: Promise<void> = (this.inFlight.get(address)?.then(attempt) ?? attempt())
      .catch((error) => this.crash(error))
      .then(() => {
        if (this.inFlight.get(address) === flight) this.inFlight.delete(address);
        this.gate.writeOff(address);
        this.host.watchers.forgetTokens(this.runId, address);
        this.finishWork();
      });
    this.inFlight.set(address, flight);
  }

  attemptAt(address: string): Promise<void> | undefined {
    return this.inFlight.get(address);
  }

  isBackingOff({ node, address }: Task): boolean {
    return node.source.onError !== undefined && (this.history.records.get(address)?.retryAt ?? 0) > Date.now();
  }

  backOff(pause: Promise<void>): Promise<void> {
    this.backingOff++;
    return pause.finally(() => this.backingOff--);
  }

  standing(): Standing {
    const { history, working, mode } = this;
    const hasReady = !history.ended && this.plan.hasReady;
    let status: RunStatus = history.run.status;
    if (mode === 'queued') status = 'queued';
    else if (!history.ended && !hasReady && working === 0 && this.backingOff === 0) status = 'waiting';
    const busy = working > 0 || (hasReady && mode === 'driving');
    return { status, busy, wakeAt: busy || history.ended ? null : hasReady ? Date.now() : this.alarms.earliest };
  }

  releasing(): void {
    this.alarms.silence();
  }

  committed(run: RunView, isFirst: boolean): void {
    this.host.committed(run, isFirst);
    if (!this.hasTurn && this.mayStep) this.wake();
  }

  released(wakeAt: number | null): void {
    this.host.left(this, wakeAt);
  }

  lost(error: unknown): void {
    this.alarms.silence();
    this.plan.stop();
    this.host.left(this, null, error);
  }

  private newPlan(): Plan {
    const { run, history, graph } = this.opening;
    // In a replay `sys.runId` is the recorded run's, or every step that reads it would count as changed.
    const runId = history.script?.replays;
    const environment = runId
      ? { runId, variable: this.variable.bind(this), credential: this.credential.bind(this) }
      : this;
    return new Plan(history, { workflowId: run.workflowId, graph }, environment);
  }

  /** A refusal no longer matters if its step was cancelled meanwhile. */
  private haltIfRefused(): void {
    const first = this.refusals.splice(0).find(({ task }) => task.open);
    if (!first) return;
    this.plan.halt(first.task, first.refusal, first.notes);
    this.lease.attach(insertStop(this.workspace.id, this.runId, first.refusal));
  }

  get canGoOn(): boolean {
    if (this.refusals.length > 0) return false;
    return this.mode === 'driving' && this.lease.held && !this.history.ended && this.plan.hasReady;
  }

  private get mayStep(): boolean {
    return this.canGoOn && this.history.segments.pendingBytes <= MOST_PENDING_BYTES;
  }

  /** A fault in Millrace itself would come again at each replay, so it ends the run where its owner can see it. */
  private crash(error: unknown): void {
    if (!this.lease.held) return;
    const { code, message } = presentable(this, error, this.secrets);
    if (!this.history.ended) this.history.add('failed', RUN, { error: { code, message } });
    this.plan.stop();
  }

  private finishWork(): void {
    this.working--;
    this.wake();
  }

  private readonly useTurn = (deadline: number): void => {
    try {
      while (this.mayStep && performance.now() < deadline) {
        const task = this.plan.next();
        if (!task) continue;
        for (const observer of this.observers) observer.performing?.(task);
        perform(this, task);
      }
    } catch (error) {
      this.crash(error);
    }
    this.lease.touch();
    this.hasTurn = this.mayStep;
    if (this.hasTurn) turns.defer(this.workspace.id, this.useTurn);
  };
}
