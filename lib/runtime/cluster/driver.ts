import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@/lib/platform/database';
import { hasEnded } from '@/lib/services/runs/schema';
import type { Departure, Driver } from '../driver';
import { readSignalled } from '../due';
import type { Executions } from '../executions';
import { readLease, readSignals } from '../journal';
import type { Watcher } from '../watchers';
import { Lines } from './lines';
import { Outbox } from './outbox';
import { Peers } from './peers';
import { Rations } from './rations';
import { Reminders } from './reminders';

/**
 * `due` starts a function for a run, `reminder` one in case none is alive, and `moved` rouses one that waits. `line`
 * starts one for whichever new runs of the workspace are queued.
 */
export type WakeUp = { workspaceId: string } & (
  | { kind: 'due' | 'reminder' | 'moved'; runId: string }
  | { kind: 'line' }
);

/** The service that takes wake-ups to any process, which then calls `slice` or `serveLine`. */
export interface Courier {
  send(wakeUps: WakeUp[]): Promise<unknown>;
  /** Tells it where the processes are. */
  register(): Promise<void>;
}

/** How a run stands after a slice. */
export interface Slice {
  /** False if it was not due, or another process had it. */
  advanced: boolean;
  ended: boolean;
  /** How long it needs nobody unless a signal comes. Null is without end. */
  idleMs: number | null;
}

const SWEEP_MS = 500;
const BEAT_MS = 2000;
const REGISTER_MS = 5000;
/** Wake-ups that go untaken this long suggest that the courier has forgotten the processes. */
const FORGOTTEN_MS = 16_000;
const SWEEP_SIZE = 100;
const BATCH_SIZE = 200;
const SLICE_MS = 60_000;
/** A pause this short is sat out, since the courier's own timers count whole seconds. */
const SHORT_PAUSE_MS = 2000;
/** How long a caller waits for another process to take a signal. A dead one never does, and its lease must run out. */
const SIGNAL_PATIENCE_MS = 3000;
const SIGNAL_POLL_MS = 20;

/** The driver for several processes on one database. A run's row is the truth, and a wake-up only a hint. */
export class ClusterDriver implements Driver {
  readonly beginsEveryRun = false;
  private executions!: Executions;
  private peers!: Peers;
  private outbox!: Outbox<WakeUp>;
  private readonly reminders = new Reminders();
  private readonly rations = new Rations((workspaceId) => this.outbox.add({ kind: 'line', workspaceId }));
  /** How many calls of `slice` are waiting for each run. */
  private readonly attended = new Map<string, number>();
  private readonly lines: Lines;
  private registered = false;
  private readonly stopped = new AbortController();
  private chores: Promise<void>[] = [];

  constructor(
    private readonly database: Database,
    private readonly courier: Courier,
    private readonly sliceMs = SLICE_MS,
  ) {
    this.lines = new Lines(database.sql);
  }

  async start(executions: Executions): Promise<void> {
    this.executions = executions;
    const warn = (err: unknown) => executions.log.warn({ err }, 'wake-ups could not be sent, and will be sent again');
    this.outbox = new Outbox((batch) => this.courier.send(batch), BATCH_SIZE, warn);
    this.peers = await Peers.join(executions, this.database);
    executions.announce = (runId) => this.peers.tell('changed', runId);
    this.chores = [
      this.every(SWEEP_MS, 'leases could not be renewed', () => executions.tend(this.sliceMs)),
      this.every(SWEEP_MS, 'due runs could not be read', () => this.sweep()),
      this.every(BEAT_MS, 'viewers could not be served', () => this.peers.beat()),
      this.every(REGISTER_MS, 'this app could not be registered with Inngest', () => this.register()),
    ];
  }

  async stop(): Promise<void> {
    this.stopped.abort();
    this.rations.flush();
    await Promise.all([...this.chores, this.outbox.flushed()]);
    await this.peers.leave();
  }

  queued(workspaceId: string): number {
    return this.lines.lengthOf(workspaceId);
  }

  /** A run that ends within its caller's wait never reaches the courier. */
  left({ id, workspaceId, isNew, ended, wakeAt }: Departure): void {
    if (this.attended.has(id) || (isNew && ended)) return;
    if (isNew && wakeAt !== null && wakeAt <= Date.now() && !this.rations.grant(workspaceId)) return;
    this.outbox.add({ kind: isNew ? 'due' : 'moved', runId: id, workspaceId });
  }

  async signalled(runId: string): Promise<void> {
    for (const deadline = Date.now() + SIGNAL_PATIENCE_MS; Date.now() < deadline; await sleep(SIGNAL_POLL_MS)) {
      if (await this.executions.advance(runId)) return;
      if ((await readSignals(this.database.sql, runId)).length === 0) return;
      this.peers.tell('signalled', runId);
    }
  }

  relay(runId: string, watcher: Watcher): () => void {
    return this.peers.relay(runId, watcher);
  }

  /** The courier has brought a wake-up that was sent at this time. */
  delivered({ workspaceId }: WakeUp, sentAt: number): void {
    this.lines.delivered(workspaceId, sentAt);
  }

  /**
   * Advances a run. After an outage the courier brings many wake-ups for runs that have ended since. Each of those
   * gives its turn to the head of its workspace's line, which would otherwise wait behind them all.
   */
  async slice(runId: string): Promise<Slice> {
    const { workspaceId, ...slice } = await this.attend(runId);
    if (!workspaceId || this.lines.lengthOf(workspaceId) === 0) return slice;
    const head = slice.ended && !slice.advanced && (await this.lines.takeHead(workspaceId));
    if (head) await this.attend(head);
    // A run that goes on must not be late for the sake of others.
    if (slice.ended) await this.serveLine(workspaceId);
    else this.rations.callForLine(workspaceId);
    return slice;
  }

  /**
   * Advances a workspace's new runs for a slice of time. It takes one at a time, so that the courier's limit on a
   * workspace's functions is a limit on its runs, and calls for one more function to do likewise.
   */
  async serveLine(workspaceId: string): Promise<void> {
    for (let taken = 0, end = Date.now() + this.sliceMs; Date.now() < end && !this.executions.stopping; taken++) {
      const runId = await this.lines.takeNew(workspaceId);
      if (!runId) return;
      if (taken === 0) this.rations.callForLine(workspaceId);
      if (!this.attended.has(runId)) await this.adopt(runId, workspaceId);
    }
    this.outbox.add({ kind: 'line', workspaceId });
  }

  /** Advances a run on another's wake-up. If it goes on, it gets a function of its own. */
  private async adopt(runId: string, workspaceId: string): Promise<void> {
    const { advanced, ended } = await this.attend(runId);
    if (advanced && !ended) this.outbox.add({ kind: 'due', runId, workspaceId });
  }

  /** Advances a run, if it is due and free, until it ends, waits or has used its slice of time. */
  private async attend(runId: string): Promise<Slice & { workspaceId: string | undefined }> {
    const { executions, attended } = this;
    attended.set(runId, (attended.get(runId) ?? 0) + 1);
    try {
      let advanced = false;
      for (const end = Date.now() + this.sliceMs; ; ) {
        advanced = (await executions.advance(runId)) || advanced;
        await executions.departure(runId);
        const row = await readLease(this.database.sql, runId);
        const idleMs = row?.dueAt == null ? null : Math.max(row.dueAt - Date.now(), 0);
        const goesOn = idleMs !== null && idleMs < SHORT_PAUSE_MS && Date.now() + idleMs < end && !executions.stopping;
        if (!goesOn) return { advanced, ended: !row || hasEnded(row.status), idleMs, workspaceId: row?.workspaceId };
        await sleep(idleMs + 1);
      }
    } finally {
      const others = (attended.get(runId) ?? 1) - 1;
      if (others > 0) attended.set(runId, others);
      else attended.delete(runId);
    }
  }

  private async register(): Promise<void> {
    if (this.registered) return;
    await this.courier.register();
    this.registered = true;
  }

  /**
   * A courier that is merely slow must not be given more to carry. So a line that stands still gets a reminder for its
   * head alone, and the rest get theirs once a later wake-up, such as that one, has overtaken them.
   */
  private async sweep(): Promise<void> {
    const { executions } = this;
    // A decision never stands in line, also when the process that stored it got no further.
    for (const { id } of await readSignalled(this.database.sql, SWEEP_SIZE))
      if (!executions.isAdvancing(id)) void executions.tryToAdvance(id);

    const remind = (runId: string, workspaceId: string) => this.outbox.add({ kind: 'reminder', runId, workspaceId });
    const heads = (await this.lines.readHeads()).map((run) => ({ ...run, key: `${run.id} ${run.dueAt}` }));
    for (const { id, workspaceId, gapMs } of this.reminders.due(heads, Date.now())) {
      remind(id, workspaceId);
      if (gapMs === FORGOTTEN_MS) this.registered = false;
    }
    for (const head of heads) for (const id of await this.lines.requeueOvertaken(head)) remind(id, head.workspaceId);
  }

  /** Only the first failure of each outage is logged. */
  private async every(ms: number, failure: string, chore: () => unknown): Promise<void> {
    const { signal } = this.stopped;
    for (let failing = false; !signal.aborted; await sleep(ms, undefined, { signal }).catch(() => {})) {
      try {
        await chore();
        failing = false;
      } catch (err) {
        if (!failing) this.executions.log.error({ err }, failure);
        failing = true;
      }
    }
  }
}
