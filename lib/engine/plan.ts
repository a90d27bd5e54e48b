import { MillraceError } from '@/lib/errors';
import type { Environment } from '@/lib/graph/graph';
import { mainValue } from '@/lib/graph/node';
import { DEFAULT_PORT, ERROR_PORT } from '@/lib/graph/workflow';
import { asStored, asText, checkLimits, type JsonObject } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import { innerPrefix, RUN } from './address';
import { type Callee, nestedCall, type Outcome, ownerFor } from './call';
import type { Finish } from './entries';
import { Fault } from './fault';
import { type Call, Frame, type Task } from './frame';
import type { History } from './history';
import { type Loop, Passes } from './loop';

export function runTooLarge(limit: string): MillraceError {
  return new MillraceError('RUN_TOO_LARGE', `A run ${limit}. Split the work over several runs.`);
}

/**
 * What runs next, given what has happened. Whoever drives it takes tasks from `next` and reports how each went;
 * the plan writes that to the history. A step that the history already has an outcome for is never handed out.
 */
export class Plan {
  private ready: Task[] = [];
  private taken = 0;
  private steps = 0;
  private openSteps = 0;
  private readonly root: Frame;

  constructor(
    private readonly history: History,
    { workflowId, graph }: Callee,
    environment: Environment,
  ) {
    const call = nestedCall({ workflowId, graph, entry: history.entry }, history.run.input, RUN, {
      environment,
      depth: -1,
      limits: [],
    });
    this.root = this.openCall(call, RUN, undefined, {
      resolve: ({ output, field }) =>
        history.add('finished', RUN, field ? { main: field } : undefined, undefined, output),
      reject: ({ failure }) => history.add('failed', RUN, { error: failure }),
    });
  }

  get hasReady(): boolean {
    return this.taken < this.ready.length;
  }

  next(): Task | undefined {
    for (let task = this.take(); task; task = this.take()) {
      if (!task.open || this.stopIfTooLarge(task)) continue;
      const record = this.history.records.get(task.address);
      if (record?.port === undefined) return task;
      this.goOn(task, record.port, record.output, record.messages);
    }
  }

  /** Hands the task out again, or takes its outcome if the history has gained one since. */
  requeue(task: Task): void {
    this.ready.push(task);
  }

  /** Records that a step which takes time is under way. */
  begin({ address, input }: Task): void {
    const record = this.history.records.get(address);
    if (!record || record.endedAt !== undefined) this.history.add('began', address, undefined, input);
  }

  /** A write that was cancelled while in flight is finished too, so that its outcome is kept. */
  finish(task: Task, output: unknown, finish?: Finish): void {
    const { frame, node, address, input } = task;
    const port = finish?.port ?? DEFAULT_PORT;
    let stored: unknown;
    try {
      const cycle = node.cycles.length > 0 && task.open && frame.deadEnd(node, port);
      if (cycle)
        throw new MillraceError(
          'RETRY_LIMIT',
          `It still leads back to "${cycle.to.id}" after ${cycle.maxPasses} passes.`,
        );
      if (finish?.messages) checkLimits(finish.messages);
      stored = output === input ? output : this.history.segments.firstCopyOf(asStored(output));
    } catch (error) {
      if (!(error instanceof MillraceError)) throw error;
      // An output that came from the error policy has no policy left to fall back on.
      if (finish?.error) this.giveUp(task, new Fault(finish.error, error), finish.notes);
      else this.fail(task, error, finish?.notes);
      return;
    }
    this.history.add('finished', address, finish, input, stored);
    if (task.open) this.goOn(task, port, stored, finish?.messages);
  }

  fail(task: Task, error: MillraceError, notes?: JsonObject): void {
    if (task.open) this.applyPolicy(task, Fault.at(task.node.id, task.address, error), notes);
  }

  /** Fails the whole run at this step. No error policy, loop or agent hears of it, so a resume loses nothing. */
  halt(task: Task, error: MillraceError, notes?: JsonObject): void {
    let outermost = task;
    while (outermost.frame.call.depth > 0 && outermost.owner) outermost = outermost.owner;
    const fault = Fault.at(task.node.id, task.address, error);
    this.history.add('failed', task.address, { error: fault.failure, notes }, task.input);
    this.abort(this.root, Fault.at(outermost.node.id, outermost.address, fault));
  }

  repeat(task: Task, loop: Loop): void {
    const { frame, node, address } = task;
    if (!node.children) throw new TypeError('Only a node with the loop role can repeat.');
    if (loop.items.length > LIMITS.loopItems) {
      const message = `It was given ${loop.items.length} items, and a loop takes at most ${LIMITS.loopItems}. Split the list.`;
      this.fail(task, new MillraceError('TOO_MANY_ITEMS', message));
      return;
    }
    const body = node.children;
    this.begin(task);
    new Passes(loop, {
      startPass: (passes, item, index) =>
        this.open(
          new Frame(body, innerPrefix(address, index), frame.call, passes, this.onReady, item, frame, { item, index }),
          task,
        ),
      recallFailure: (index) => this.history.recall(address, String(index)),
      rememberFailure: (index, result) => this.history.remember(address, String(index), result),
      finish: (items, messages) => this.finish(task, { items }, messages && { messages }),
      fail: (fault) => this.applyPolicy(task, fault),
    }).fill();
  }

  /** Runs a workflow inside a step. If the step is cancelled first, the outcome never comes. */
  enter(task: Task, key: string, callee: Callee, input: unknown, outcome: Outcome): void {
    const prefix = innerPrefix(task.address, key);
    this.openCall(nestedCall(callee, asStored(input), prefix, task.frame.call), prefix, task, outcome);
  }

  /** Runs one of the step's inner nodes, likewise. */
  enterInner(task: Task, key: string, id: string, input: unknown, outcome: Outcome): void {
    const { frame, node, address } = task;
    const body = node.inner.get(id);
    if (!body) throw new TypeError(`"${node.id}" has no inner node "${id}".`);
    const prefix = innerPrefix(address, key);
    this.open(
      new Frame(body, prefix, frame.call, ownerFor(outcome), this.onReady, asStored(input), frame, frame.loop),
      task,
    );
  }

  /** Cancels every step, for a run that its history says has ended. */
  stop(): void {
    this.cancel(this.root);
  }

  private readonly onReady = (task: Task): void => {
    this.steps++;
    this.openSteps++;
    this.ready.push(task);
  };

  private take(): Task | undefined {
    const task = this.ready[this.taken++];
    if (this.taken >= this.ready.length) this.ready.length = this.taken = 0;
    return task;
  }

  /** No error policy can catch these, or a runaway workflow could carry on. */
  private stopIfTooLarge({ node, address }: Task): boolean {
    let limit: string;
    if (this.steps > LIMITS.stepsPerRun) limit = `takes at most ${LIMITS.stepsPerRun} steps`;
    else if (this.openSteps > LIMITS.openStepsPerRun)
      limit = `has at most ${LIMITS.openStepsPerRun} steps under way at once`;
    else if (this.history.segments.bytes > LIMITS.runBytes) limit = `stores at most ${formatBytes(LIMITS.runBytes)}`;
    else return false;
    this.abort(this.root, Fault.at(node.id, address, runTooLarge(limit)));
    return true;
  }

  private openCall(call: Call, prefix: string, task: Task | undefined, outcome: Outcome): Frame {
    const frame = new Frame(call.graph.body, prefix, call, ownerFor(outcome), this.onReady, call.input);
    this.open(frame, task);
    return frame;
  }

  private open(frame: Frame, task: Task | undefined): void {
    if (task) {
      task.frames ??= new Set();
      task.frames.add(frame);
      frame.holder = task;
    }
    frame.start();
  }

  private applyPolicy(task: Task, fault: Fault, notes?: JsonObject): void {
    const { frame, node, address, input } = task;
    const { retries = 0, then = 'fail', standIn = null } = node.source.onError ?? {};
    const used = this.history.records.get(address)?.retries ?? 0;
    const delayMs = used < retries ? fault.backoffMs(used) : undefined;
    for (const inner of task.frames ?? []) this.cancel(inner);
    if (delayMs !== undefined) {
      this.history.add('retried', address, { delayMs, error: fault.failure }, input);
      this.close(task);
      frame.schedule(node, input);
    } else if (then === 'fail') {
      this.giveUp(task, fault, notes);
    } else {
      const [port, output] = then === 'route' ? [ERROR_PORT, fault.asOutput] : [node.standInPort, standIn];
      this.finish(task, output, { port, error: fault.failure, notes });
    }
  }

  private giveUp(task: Task, fault: Fault, notes: JsonObject | undefined): void {
    this.history.add('failed', task.address, { error: fault.failure, notes }, task.input);
    this.close(task);
    this.abort(task.frame, fault);
  }

  private goOn(task: Task, port: string, output: unknown, messages: string[] | undefined): void {
    const { frame, node } = task;
    const { definition } = node;
    this.close(task);
    if (node.ends && port !== ERROR_PORT) {
      let top = frame;
      while (top.outer) top = top.outer;
      this.cancel(top);
      top.owner.ended(top, { output: mainValue(definition, output), direct: definition.role !== 'output' });
      return;
    }
    const speaks = definition.role === 'message' && port !== ERROR_PORT;
    frame.settle(node, port, output, speaks ? [asText(mainValue(definition, output))] : messages);
    if (!frame.done) return;
    frame.holder?.frames?.delete(frame);
    frame.owner.ended(frame, frame.ending());
  }

  private abort(frame: Frame, fault: Fault): void {
    this.cancel(frame);
    frame.owner.failed(frame, fault);
  }

  private close(task: Task): void {
    task.open = false;
    this.openSteps--;
  }

  private cancel(frame: Frame): void {
    const { history } = this;
    this.cancelTasks(frame);
    for (const [approvalId, address] of history.questions) {
      if (address.startsWith(frame.prefix)) history.add('answered', address, { approvalId });
    }
  }

  private cancelTasks(frame: Frame): void {
    frame.holder?.frames?.delete(frame);
    for (const task of frame.openTasks) {
      this.close(task);
      for (const inner of task.frames ?? []) this.cancelTasks(inner);
      const record = this.history.records.get(task.address);
      if (record && record.endedAt === undefined) this.history.add('cancelled', task.address, undefined);
      task.onCancel?.();
    }
  }
}
