import { setImmediate as nextTurn } from 'node:timers/promises';
import { createMcpPool, type McpPool } from '@/lib/ai/mcp';
import { RUN } from '@/lib/engine/address';
import { History } from '@/lib/engine/history';
import { type Again, type Base, Reuse } from '@/lib/engine/reuse';
import type { Script } from '@/lib/engine/script';
import { MillraceError } from '@/lib/errors';
import { entryOf } from '@/lib/graph/compile';
import { acceptInput } from '@/lib/graph/inputs';
import { asStored } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { createWholeWorkspaces } from '@/lib/operations/workspace';
import type { Platform } from '@/lib/platform';
import { ConflictError, type Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { Sweeper } from '@/lib/platform/sweeper';
import { turns } from '@/lib/platform/turns';
import type { CompiledVersion, Services, WorkspaceServices } from '@/lib/services';
import { isSettled, type RunView, type Trigger } from '@/lib/services/runs/schema';
import { ApprovalNotices } from './approval-notices';
import type { Driver } from './driver';
import type { Act } from './execution';
import { Executions, shuttingDown } from './executions';
import { ingestionTrigger } from './ingestion-trigger';
import { FIRST_FENCE, insertIdempotencyKey, readIdempotencyKey } from './journal';
import type { Observer } from './observer';
import { Trials } from './trials';
import { Triggers } from './triggers';
import { Admission } from './triggers/admission';
import type { Watcher } from './watchers';

const GRACE_MS = 25_000;

export interface RunRequest {
  version: CompiledVersion;
  trigger: Trigger;
  /** The API key or the channel that starts it, whose cap it counts against. */
  source?: string | undefined;
  /** The id of the trigger node that fired. Without one it is Start, or else the first trigger. */
  entry?: string | undefined;
  input: unknown;
  stream: boolean;
  /** An earlier run to take results from. */
  reuse?: { base: Base; again: Again } | undefined;
  /** The original of a restored backup may have made this run too, so it asks before each write. */
  restored?: boolean | undefined;
  /** The On Failure run whose request led to this one. */
  failureRun?: string | undefined;
  /** Makes it a rehearsal. */
  script?: Script | undefined;
}

interface Caller {
  idempotencyKey?: string | undefined;
  /** It waits for the run's answer. */
  awaited?: boolean;
  /** Hears that the key had been used, so that no run began. */
  repeated?(): void;
  /** Statements that are stored with the run, or not at all. */
  alongside?: ((runId: string) => Statement[]) | undefined;
}

/** Millrace's own tools go through its routes, so the API lends them. */
type Actor = (act: Act, runtime: Runtime) => Promise<unknown>;

/** Starts runs and keeps them going. */
export class Runtime {
  readonly startedAt = Date.now();
  readonly mcp: McpPool;
  readonly workspaces: ReturnType<typeof createWholeWorkspaces>;
  readonly admission: Admission;
  readonly triggers: Triggers;
  readonly ingestions: Sweeper;
  readonly trials: Trials;
  private readonly notices: ApprovalNotices;
  private readonly executions: Executions;
  private readonly stopUpkeep: () => Promise<void>;

  constructor(
    private readonly platform: Platform,
    private readonly services: Services,
    private readonly driver: Driver,
    observers: Observer[],
    actor: Actor,
  ) {
    this.workspaces = createWholeWorkspaces(platform, services);
    this.stopUpkeep = services.keepUpStores();
    this.mcp = createMcpPool((id) => services.workspace(id).policy);
    this.executions = new Executions(platform, services, this.mcp, driver, observers, (act) => actor(act, this));
    this.admission = new Admission(this, services.channels, platform);
    this.notices = new ApprovalNotices(platform, services);
    this.triggers = new Triggers(platform, services, this.admission);
    this.executions.failed = () => this.triggers.lookSoon();
    this.ingestions = ingestionTrigger(this, services, platform.log);
    this.trials = new Trials(this, services, platform);
  }

  /** Picks up the runs that were interrupted or have come due. */
  async recover(): Promise<void> {
    await this.driver.start(this.executions);
    void this.ingestions.look();
    void this.triggers.look();
    void this.trials.look();
    this.workspaces.start();
    this.notices.start();
  }

  /** Resolves once the run is on disk, with as many steps as could be done by then. */
  async start(workspace: WorkspaceServices, request: RunRequest, caller: Caller = {}): Promise<RunView> {
    const { version } = request;
    const { idempotencyKey } = caller;
    if (idempotencyKey === undefined) return this.begin(workspace, request, caller);
    const earlier = async () => {
      const runId = await readIdempotencyKey(
        this.platform.database.sql,
        workspace.id,
        version.workflowId,
        idempotencyKey,
      );
      if (runId === undefined) return undefined;
      caller.repeated?.();
      return workspace.runs.get(runId);
    };
    try {
      return (await earlier()) ?? (await this.begin(workspace, request, caller));
    } catch (error) {
      // The key is stored by the run's first commit, before which the run cannot have touched anything.
      const winner = error instanceof ConflictError && (await earlier());
      if (winner) return winner;
      throw error;
    }
  }

  /** Has a run act on the signals stored for it. By the time this resolves, its status shows them. */
  advance(runId: string): Promise<void> {
    return this.driver.signalled(runId);
  }

  /** The run once it has ended or is waiting, or as it stands when the time is up. `read` gives it as it stands now. */
  settled(runId: string, seconds: number, read: () => RunView | Promise<RunView>): Promise<RunView> {
    return new Promise((resolve, reject) => {
      const answer = (run: RunView | Promise<RunView>) => {
        clearTimeout(timer);
        unwatch();
        resolve(run);
      };
      let latest: RunView | undefined;
      const giveUp = () => answer(latest ?? read());
      const timer = setTimeout(giveUp, seconds * 1000);
      const changed = (run: RunView) => {
        latest = run;
        if (isSettled(run.status)) answer(run);
      };
      const unwatch = this.watch(runId, { changed, closed: giveUp });
      Promise.resolve(read()).then(
        (run) => latest ?? changed(run),
        (error) => {
          clearTimeout(timer);
          unwatch();
          reject(error);
        },
      );
    });
  }

  /** The history of a run that this process is driving. */
  historyHeld(runId: string): History | undefined {
    return this.executions.historyHeld(runId);
  }

  get news() {
    return this.executions.news;
  }

  watch(runId: string, watcher: Watcher): () => void {
    const unwatch = this.executions.watchers.add(runId, watcher);
    const unrelay = this.driver.relay?.(runId, watcher);
    return () => {
      unwatch();
      unrelay?.();
    };
  }

  /** To call as soon as a stop is asked for, before anything is waited for. */
  expectStop(): void {
    this.executions.expectsStop = true;
  }

  async stop(): Promise<void> {
    await this.triggers.stop();
    await this.ingestions.stop();
    await this.trials.stop();
    await this.workspaces.stop();
    await this.notices.stop();
    await this.executions.stop(GRACE_MS);
    await this.driver.stop();
    await this.services.channels.log.flush();
    await this.executions.mcp.close();
    await this.stopUpkeep();
    await this.services.policies.guards.close();
  }

  private async begin(
    workspace: WorkspaceServices,
    { version, trigger, source, entry, input, stream, reuse, script, restored, failureRun }: RunRequest,
    { idempotencyKey, awaited, alongside }: Caller,
  ): Promise<RunView> {
    const { executions } = this;
    const { graph } = version;
    acceptInput(entryOf(graph, entry).inputs, input);
    await turns.admit(workspace.id);
    await workspace.admitRun();
    const { revision, values } = await workspace.variables.current();
    const history = new History(Date.now);
    history.add(
      'opened',
      RUN,
      { variablesRevision: revision, basedOn: reuse?.base.runId ?? script?.replays, entry, script, failureRun },
      asStored(input),
    );
    if (restored) history.add('restored', RUN, undefined);
    if (reuse) await new Reuse(reuse.base, graph, reuse.again, history, nextTurn).write();
    if (executions.stopping) throw shuttingDown();
    if (this.driver.queued(workspace.id) >= LIMITS.queuedRunsPerWorkspace) {
      const message = `This workspace already has ${LIMITS.queuedRunsPerWorkspace} runs queued. Try again when some have ended.`;
      throw new MillraceError('TOO_MANY_RUNS', message, { transient: true });
    }

    const { id: versionId, workflowId } = version;
    const run = {
      id: newId('run'),
      workspaceId: workspace.id,
      workflowId,
      versionId,
      trigger,
      source: source ?? null,
      createdAt: history.run.startedAt,
    };
    const guest = { runId: run.id, workspaceId: workspace.id, bytes: history.segments.bytes };
    const beginsHere = (awaited || stream || this.driver.beginsEveryRun) && !executions.places.mustWait(guest);
    const execution = executions.open({
      run,
      fence: FIRST_FENCE,
      sequence: 0,
      history,
      graph,
      variables: values,
      workspace,
      stream,
    });
    if (idempotencyKey !== undefined) execution.lease.attach(insertIdempotencyKey(run, idempotencyKey));
    for (const statement of alongside?.(run.id) ?? []) execution.lease.attach(statement);
    const stored = execution.lease.sync();
    if (beginsHere) execution.drive();
    return stored;
  }
}

export async function startRuntime(
  platform: Platform,
  services: Services,
  driver: Driver,
  observers: Observer[],
  actor: Actor,
): Promise<Runtime> {
  const runtime = new Runtime(platform, services, driver, observers, actor);
  await runtime.recover();
  return runtime;
}
