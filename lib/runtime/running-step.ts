import { createHash } from 'node:crypto';
import type { Message, ModelConfig } from '@/lib/ai';
import type { MemorySpec } from '@/lib/engine/memory';
import type { Budget } from '@/lib/engine/spending';
import type { Channel } from '@/lib/engine/streaming';
import { joinReach } from '@/lib/graph/inner';
import type { ConfigOf, NodeDefinition } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import type { OpenTurn, Step } from '@/lib/nodes/runner';
import { isRead, type Outbound, type OutboundRequest, type OutboundResponse } from '@/lib/platform/outbound';
import type { Carried } from '@/lib/platform/secrets';
import { confinedOutbound, confineModel, confineServer } from '@/lib/services/vault/confinement';
import { Voice } from './answer/voice';
import { Conversation } from './conversation';
import { DurableStep } from './durable-step';
import { givenHistory } from './given-history';
import { cancelled } from './step-errors';

/** After these answers a step may send its write again, with a new token or after a pause. */
const NOT_ACTED_ON = [401, 429];

/** What a runner is handed: one task's view of its run. */
export class RunningStep extends DurableStep implements Step {
  notes: JsonObject | undefined;
  /** Set while a write is in flight, which a cancellation lets land. */
  shielded = false;
  /** The credentials in its own config that are limited to some hosts. */
  private carried: Carried[] = [];
  /** How many of its writes have left, and may have been acted on. */
  private departed = 0;
  private controller: AbortController | undefined;
  private voice: Voice | undefined;
  private paid: Map<string, unknown[]> | undefined;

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
    return this.masks.mask(value);
  }

  mask(text: string): string {
    return this.masks.maskText(text);
  }

  get outbound(): Step['outbound'] {
    const { outbound: guarded } = this.execution;
    const outbound = this.carried.length > 0 ? confinedOutbound(this.carried, guarded) : guarded;
    if (!this.shielded) return outbound;
    return { ...outbound, request: (request) => this.sendShielded(outbound, request) };
  }

  private async sendShielded(outbound: Outbound, request: OutboundRequest): Promise<OutboundResponse> {
    const writes = !request.modelCall && !isRead(request.method ?? 'GET');
    const response = await outbound.request({ ...request, veto: () => this.veto(writes) });
    // A redirect has been asked about too, so a write that led to one stays counted.
    if (writes && NOT_ACTED_ON.includes(response.status)) this.departed--;
    return response;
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
    const { workspace } = this.execution;
    return {
      read: (id) => workspace.files.read(id),
      save: (name, mediaType, content) =>
        workspace.files.save(this.mask(name), mediaType, this.masks.maskBytes(content)),
    };
  }

  get replies(): Step['replies'] {
    const { workspace, rehearsal } = this.execution;
    // A test neither measures the cache in place of the model, nor leaves its replies for real callers.
    if (rehearsal) return { get: async () => undefined, put: async () => {} };
    return {
      get: (key) => workspace.replies.get(key),
      put: (key, reply, seconds) => workspace.replies.put(key, this.masked(reply), seconds),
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

  /** A cancellation stops a step of which nothing has left. After that it is let finish, so that its outcome is kept. */
  veto(writes = true): Error | undefined {
    if (!this.execution.lease.stillHolds() || (!this.task.open && this.departed === 0)) return cancelled();
    if (writes) this.departed++;
    return undefined;
  }
}
