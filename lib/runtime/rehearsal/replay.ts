import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { calleeKey } from '@/lib/engine/call';
import { Fault } from '@/lib/engine/fault';
import type { Task } from '@/lib/engine/frame';
import type { StepRecord } from '@/lib/engine/history';
import { MillraceError } from '@/lib/errors';
import type { Graph, GraphNode, Scope } from '@/lib/graph/graph';
import type { Execution } from '../execution';
import { cancelled } from '../step-errors';
import { Recording } from './recording';

const PAUSE_MS = 5;

/** All that a step's runner is given. `$json` counts only where the runner reads it past the config. */
function inputOf({ definition, config, carriers }: GraphNode, scope: Scope): unknown {
  const { type, readsInput, output } = definition;
  const given = [config(scope), carriers.model?.(scope), carriers.memory?.(scope)];
  return JSON.parse(JSON.stringify([type, given, readsInput || output === 'input' ? scope.input : null]));
}

/** What these run may have changed although their own input has not, so their steps are compared one by one. */
const holdsSteps = ({ definition }: GraphNode) =>
  definition.inner !== undefined || definition.fields.some(({ editor }) => editor === 'workflow');

const budgetOf = ({ file }: Graph) => [file.budgetUsd, file.budgetTokens];
const rootOf = (task: Task): Task => (task.owner ? rootOf(task.owner) : task);

/** A failure is a recorded result like any other. It is not worth a retry, which would meet it again. */
function failAgain({ status, error }: StepRecord): void {
  if (status === 'failed' && error) throw new Fault(error, { transient: false, retryAfterMs: undefined });
}

/** Decides step by step, as the run comes to each, whether an earlier run's result still holds. */
export class Replay {
  private recording: Promise<Recording> | undefined;
  /** The records of the agents that were given what they were given then. */
  private readonly agents = new WeakMap<Task, StepRecord>();
  private holdingBack = 0;
  private hasSameBudget = true;

  constructor(
    private readonly execution: Execution,
    private readonly runId: string,
  ) {}

  /** The step's record, if it need not run. Throws the failure that was recorded. */
  async resultFor(task: Task): Promise<StepRecord | undefined> {
    const record = await this.ifUnchanged(task);
    if (!record) return undefined;
    if (holdsSteps(task.node)) {
      this.agents.set(task, record);
      return undefined;
    }
    if (this.mayNowFit(record)) return undefined;
    failAgain(record);
    if (record.port !== undefined) return record;
    await this.holdBack(task);
  }

  /** An agent's recorded model call, while its tools have all answered as they did then. */
  async replyFor(task: Task, key: string): Promise<unknown> {
    const record = this.agents.get(task);
    if (!record || !key.startsWith('model:')) return undefined;
    for (const [name, value] of this.execution.history.records.get(task.address)?.memory ?? []) {
      if (!name.endsWith(calleeKey('')) && !isDeepStrictEqual(value, record.memory?.get(name))) return undefined;
    }
    if (record.memory?.has(key)) return record.memory.get(key);
    if (this.mayNowFit(record)) return undefined;
    if (record.error?.code !== 'MAX_ITERATIONS') failAgain(record);
    await this.holdBack(task);
  }

  private mayNowFit({ error }: StepRecord): boolean {
    return error?.code === 'BUDGET_EXCEEDED' && !this.hasSameBudget;
  }

  private async ifUnchanged(task: Task): Promise<StepRecord | undefined> {
    const { execution } = this;
    this.recording ??= Recording.of(execution.workspace, this.runId, (name) => execution.credential(name));
    const recording = await this.recording.catch((error) => {
      this.recording = undefined;
      throw error;
    });
    const then = recording.steps.get(task.address);
    if (!then) return undefined;
    this.hasSameBudget = isDeepStrictEqual(budgetOf(recording.graph), budgetOf(rootOf(task).frame.call.graph));
    try {
      const isSame = isDeepStrictEqual(inputOf(then.node, { ...then, memory: task.memory }), inputOf(task.node, task));
      return isSame ? then.record : undefined;
    } catch (error) {
      if (error instanceof MillraceError) return undefined;
      throw error;
    }
  }

  /** A step that was cancelled then goes last, so that it is not paid for if the run ends as it did. */
  private async holdBack(task: Task): Promise<void> {
    const { execution } = this;
    this.holdingBack++;
    do await sleep(PAUSE_MS);
    while (task.open && (execution.working > this.holdingBack || execution.canGoOn));
    this.holdingBack--;
    if (!task.open) throw cancelled();
  }
}
