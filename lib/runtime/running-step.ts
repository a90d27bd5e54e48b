import { createHash } from 'node:crypto';
import type { Message, ModelConfig } from '@/lib/ai';
import { type CalleeMark, calleeKey, type Outcome, type Result } from '@/lib/engine/call';
import type { Task } from '@/lib/engine/frame';
import type { MemorySpec } from '@/lib/engine/memory';
import { runTooLarge } from '@/lib/engine/plan';
import type { Answer, Question } from '@/lib/engine/question';
import type { Budget } from '@/lib/engine/spending';
import type { Channel } from '@/lib/engine/streaming';
import { joinReach } from '@/lib/graph/inner';
import type { ConfigOf, NodeDefinition } from '@/lib/graph/node';
import { asStored, type JsonObject } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { OpenTurn, Step } from '@/lib/nodes/runner';
import { newId } from '@/lib/platform/ids';
import type { Carried } from '@/lib/platform/secrets';
import { confinedOutbound, confineModel, confineServer } from '@/lib/services/vault/confinement';
import { Voice } from './answer/voice';
import { Conversation } from './conversation';
import type { Execution } from './execution';
import { givenHistory } from './given-history';
import { insertApproval, insertNotices } from './journal';
import { cancelled } from './step-errors';

/** What a runner is handed: one task's view of its run. */
export class RunningStep implements Step {
  notes: JsonObject | undefined;
  /** Set while a write is in flight, which a cancellation lets land. */
  shielded = false;
  /** The credentials in its own config that are limited to some hosts. */
  private carried: Carried[] = [];
  private controller: AbortController | undefined;
  private voice: Voice | undefined;
  private paid: Map<string, unknown[]> | undefined;
  private interrupt: (() => void) | undefined;

  constructor(
    private readonly execution: Execution,
    readonly task: Task,
  ) {}

  resolveConfig(): JsonObject {
    const [config, carried] = this.execution.secrets.carriedBy(() => this.task.node.config(this.task));
    this.carried = carried;
    return config;
  }

  get input(): unknown {
    return this.task.input;
  }

  inputs(): { node: string; value: unknown }[] {
    const { task } = this;
    return task.node.incoming
      .filter(task.frame.isLive)
      .map(({ from }) => ({ node: from.id, value: task.outputOf(from) }));
  }

  carrier<Carrier extends NodeDefinition>({ carries }: Carrier): ConfigOf<Carrier> | undefined {
    const { task, execution } = this;
    const [config, carried] = execution.secrets.carriedBy(() => carries && task.node.carriers[carries]?.(task));
    // No carrier but a model has a field that takes a credential.
    confineModel(carried, config as unknown as ModelConfig);
    return config as ConfigOf<Carrier> | undefined;
  }

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (!this.task.open) this.cancel();
    return this.controller.signal;
  }

  cancel(): void {
    if (!this.shielded) this.controller?.abort(cancelled());
    this.interrupt?.();
  }

  get idempotencyKey(): string {
    const { address } = this.task;
    const runId = this.execution.history.legacies?.get(address)?.firstRun ?? this.execution.runId;
    return createHash('sha256').update(`${runId} ${address}`).digest('hex').slice(0, 32);
  }

  note(details: JsonObject): void {
    this.notes = { ...this.notes, ...this.masked(details) };
  }

  masked<Value>(value: Value): Value {
    return this.execution.secrets.mask(value);
  }

  mask(text: string): string {
    return this.execution.secrets.maskText(text);
  }

  get outbound(): Step['outbound'] {
    const { outbound: guarded } = this.execution.workspace;
    const outbound = this.carried.length > 0 ? confinedOutbound(this.carried, guarded) : guarded;
    if (!this.shielded) return outbound;
    return { ...outbound, request: (request) => outbound.request({ ...request, veto: () => this.veto() }) };
  }

  get credentials(): Step['credentials'] {
    const { workspace, secrets } = this.execution;
    return workspace.vault.usedBy({ outbound: this.outbound, secrets });
  }

  get offers(): Step['offers'] {
    return this.execution.workspace.models.offers;
  }

  get pacing(): Step['pacing'] {
    const { pacing } = this.execution.workspace;
    if (this.shielded) return pacing;
    const { stopSignal } = this.execution;
    return {
      ...pacing,
      turn: (host, gapMs, signal) => pacing.turn(host, gapMs, AbortSignal.any([signal, stopSignal])),
    };
  }

  get meter(): Step['meter'] {
    return this.execution.gate.meterFor(this.task);
  }

  passOnBudget({ budgetUsd, budgetTokens }: Budget): void {
    this.task.budget = { budgetUsd, budgetTokens };
  }

  paidFor<Item>(key: string): (Item | null)[] {
    const kept = this.execution.history.recall(this.task.address, `paid:${key}`) as (Item | null)[] | undefined;
    const items = [...(kept ?? [])];
    this.paid ??= new Map();
    this.paid.set(`paid:${key}`, items);
    return items;
  }

  keepPaid(): void {
    for (const [key, items] of this.paid ?? [])
      if (items.length > 0)
        this.execution.history.remember(
          this.task.address,
          key,
          Array.from(items, (item) => item ?? null),
        );
  }

  get files(): Step['files'] {
    const { workspace, secrets } = this.execution;
    return {
      read: (id) => workspace.files.read(id),
      save: (name, mediaType, content) =>
        workspace.files.save(secrets.maskText(name), mediaType, secrets.maskBytes(content)),
    };
  }

  get replies(): Step['replies'] {
    const { workspace, secrets, rehearsal } = this.execution;
    // A test neither measures the cache in place of the model, nor leaves its replies for real callers.
    if (rehearsal) return { get: async () => undefined, put: async () => {} };
    return {
      get: (key) => workspace.replies.get(key),
      put: (key, reply, seconds) => workspace.replies.put(key, secrets.mask(reply), seconds),
    };
  }

  get workspaceId(): string {
    return this.execution.workspace.id;
  }

  get mcp(): Step['mcp'] {
    const mcp = this.execution.host.mcp.forWorkspace(this.workspaceId);
    const veto = this.shielded ? () => this.veto() : undefined;
    return {
      listTools: async (server, options) => mcp.listTools(confineServer(this.carried, server), options),
      callTool: async (server, name, args, options) =>
        mcp.callTool(confineServer(this.carried, server), name, args, { ...options, veto }),
    };
  }

  get chromium(): Step['chromium'] {
    return this.execution.host.chromium;
  }

  get knowledge(): Step['knowledge'] {
    const { workspace, secrets } = this.execution;
    const { credentials } = this.task.frame.call.graph;
    return workspace.knowledge.usedBy({ caller: this, secrets, credentials, writer: this.idempotencyKey });
  }

  get storedValues(): Step['storedValues'] {
    const { workspace, runId, secrets, rehearsal } = this.execution;
    const values = workspace.storedValues.usedBy(this, runId, secrets);
    return rehearsal ? { ...values, once: (_key, _seconds, work) => work() } : values;
  }

  get workflows(): Step['workflows'] {
    const { tools } = this.execution.workspace;
    return {
      describe: tools.describe,
      active: async () => (await tools.active()).filter(({ id }) => id !== this.task.frame.call.workflowId),
      canWrite: (id) => tools.canWrite({ writes: false, calls: [id] }),
    };
  }

  innerCanWrite(id: string): Promise<boolean> {
    return this.execution.workspace.tools.canWrite(joinReach(this.task.node.inner.get(id)?.nodes ?? []));
  }

  openTurn(memory: MemorySpec): Promise<OpenTurn> {
    return new Conversation(this.execution, this, memory).open();
  }

  actAs(member: string, tool: string, args: unknown): Promise<unknown> {
    return this.execution.host.act({ workspace: this.execution.workspace, member, tool, args });
  }

  givenHistory(): Message[] {
    return givenHistory(this.task, this);
  }

  get listening(): boolean {
    return this.execution.listening;
  }

  stream(channel: Channel, text: string): void {
    this.voice ??= new Voice(this.task);
    const answer = channel === 'reply' && this.task.open ? this.voice.say(text) : undefined;
    this.execution.host.watchers.token(this.execution.runId, { address: this.task.address, channel, text, answer });
  }

  restartReply(tentative: boolean): void {
    this.voice ??= new Voice(this.task);
    if (!this.voice.restart(tentative)) return;
    const { host, runId } = this.execution;
    host.watchers.token(runId, { address: this.task.address, channel: 'reply', text: '', answer: 'aside' });
  }

  async once<Result>(key: string, work: () => Result | Promise<Result>): Promise<Result> {
    const { history, secrets } = this.execution;
    const known = history.recall(this.task.address, key);
    if (known !== undefined) return known as Result;
    if (!this.task.open) throw cancelled();
    // The plan looks only between steps, and an agent can go on for long within one.
    if (history.segments.bytes > LIMITS.runBytes) throw runTooLarge(`stores at most ${formatBytes(LIMITS.runBytes)}`);
    const replay = this.execution.rehearsal?.replay;
    const recorded = replay && (await replay.replyFor(this.task, key));
    const result = asStored(secrets.mask(recorded ?? (await work())));
    history.remember(this.task.address, key, result);
    return result as Result;
  }

  async ask(key: string, question: Question): Promise<Answer> {
    const { history, lease, answers, alarms } = this.execution;
    const { address, node } = this.task;
    const known = history.recall(address, key);
    if (known !== undefined) return known as Answer;
    const { rehearsal } = this.execution;
    if (rehearsal) return this.once(key, () => rehearsal.answer(this.task, key, question));
    return this.pause((resume) => {
      let open = history.records.get(address)?.question;
      if (open?.key !== key) {
        // A step has one question open, so the one that this replaces is withdrawn.
        if (open) history.add('answered', address, { approvalId: open.approvalId });
        const { timeoutSeconds } = question;
        open = {
          key,
          approvalId: newId('apr'),
          expiresAt: timeoutSeconds ? Date.now() + Math.ceil(timeoutSeconds * 1000) : null,
        };
        history.add('asked', address, open);
        lease.attach(insertApproval(lease.run, open.approvalId, node.id, question, open.expiresAt));
        for (const notice of insertNotices(lease.run, open.approvalId, question)) lease.attach(notice);
      }
      const { approvalId, expiresAt } = open;
      const callOff = expiresAt === null ? undefined : alarms.set(expiresAt, () => this.execution.expire(approvalId));
      answers.set(approvalId, resume);
      return () => {
        callOff?.();
        answers.delete(approvalId);
      };
    });
  }

  async sleepUntil(time: number): Promise<void> {
    const { history } = this.execution;
    if (time <= Date.now() || this.execution.rehearsal) return;
    if (this.task.open && history.records.get(this.task.address)?.status !== 'waiting')
      history.add('slept', this.task.address, undefined);
    await this.pauseUntil(time);
  }

  pauseUntil(time: number): Promise<void> {
    return this.pause((resume) => this.execution.alarms.set(time, resume));
  }

  /** Waits for the attempt that is under way at another address of this run, if there is one. */
  pauseFor(address: string): Promise<void> {
    const attempt = this.execution.attemptAt(address);
    if (!attempt) return Promise.resolve();
    return this.pause((resume) => {
      let listening = true;
      void attempt.then(() => listening && resume());
      return () => {
        listening = false;
      };
    });
  }

  async callWorkflow(key: string, workflowId: string, input: unknown): Promise<Result> {
    const { versions, tools } = this.execution.workspace;
    // The version is journalled, so that a later publish cannot change a call that is under way.
    const { versionId } = await this.mark(key, async () => ({ versionId: (await tools.callable(workflowId)).id }));
    const callee = await versions.get(versionId);
    return this.enter((outcome) => this.execution.plan.enter(this.task, key, callee, input, outcome));
  }

  async runInner(key: string, id: string, input: unknown): Promise<Result> {
    await this.mark(key, () => ({ node: id }));
    return this.enter((outcome) => this.execution.plan.enterInner(this.task, key, id, input, outcome));
  }

  veto(): Error | undefined {
    return this.execution.lease.stillHolds() ? undefined : cancelled();
  }

  private mark<Mark extends CalleeMark>(key: string, find: () => Mark | Promise<Mark>): Promise<Mark> {
    return this.once(calleeKey(key), find);
  }

  private enter(open: (outcome: Outcome) => void): Promise<Result> {
    return this.pause((resolve, reject) => {
      open({ resolve, reject });
      return () => {};
    });
  }

  /** Waits for something that needs no process to stay alive. `listen` gives the way to stop listening. */
  private pause<Value = void>(
    listen: (resume: (value: Value) => void, fail: (error: unknown) => void) => () => void,
  ): Promise<Value> {
    const { execution } = this;
    return new Promise((resolve, reject) => {
      if (!this.task.open) throw cancelled();
      const ending =
        <Given>(settle: (outcome: Given) => void) =>
        (outcome: Given) => {
          this.interrupt = undefined;
          stopListening();
          execution.working++;
          settle(outcome);
        };
      const stopListening = listen(ending(resolve), ending(reject));
      this.interrupt = () => ending(reject)(cancelled());
      execution.working--;
      execution.wake();
    });
  }
}
