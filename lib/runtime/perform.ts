import { isGeneratorObject } from 'node:util/types';
import { Fault } from '@/lib/engine/fault';
import type { Task } from '@/lib/engine/frame';
import { Loop } from '@/lib/engine/loop';
import { hasCode, isOutage, MillraceError, UnansweredError } from '@/lib/errors';
import { evaluateStepwise } from '@/lib/expression';
import type { JsonObject } from '@/lib/json';
import { agentMemory } from '@/lib/nodes/ai/agent-memory/definition';
import { Branch } from '@/lib/nodes/runner';
import { runners, surroundings } from '@/lib/nodes/runners';
import { turns } from '@/lib/platform/turns';
import { CapRefusal } from '@/lib/services/caps/cap';
import type { Stepwise } from '@/lib/stepwise';
import { Conversation } from './conversation';
import type { Execution } from './execution';
import { RunningStep } from './running-step';
import { cancelled, outcomeUnknown } from './step-errors';
import type { Masks } from './step-masks';

/** How often a step begins again after an outage, before that counts as its own failure. */
const MOST_OUTAGES = 3;
const outages = new WeakMap<Task, number>();

/** Errors in taking in an answer, or in keeping it. The request had arrived by then. */
const AFTER_ARRIVAL = new Set([
  'DATABASE_UNAVAILABLE',
  'FILE_STORE_UNAVAILABLE',
  'FILE_TOO_LARGE',
  'RESPONSE_TOO_LARGE',
  'VALUE_TOO_LARGE',
]);

/** Runs one task and tells the plan how it went. */
export function perform(execution: Execution, task: Task): void {
  const { pin } = task.node.source;
  if (pin && execution.lease.run.trigger === 'test' && task.frame.call.depth === 0) {
    execution.plan.finish(task, pin.output ?? null, { port: pin.port ?? task.node.firstPort, origin: 'pinned' });
    return;
  }
  const step = new RunningStep(execution, task);
  if (task.node.definition.effect !== 'pure' || task.node.readsMemory || execution.isBackingOff(task)) {
    task.onCancel = () => step.cancel();
    execution.track(task.address, () => performInTime(execution, step));
    return;
  }
  let result: unknown;
  try {
    const config = inTurns(
      step,
      evaluateStepwise(() => task.node.config(task)),
    );
    result = config instanceof Promise ? config.then((filled) => run(step, filled)) : run(step, config);
  } catch (error) {
    reportFailure(execution, step, error);
    return;
  }
  if (result instanceof Promise) reportLater(execution, step, result);
  else reportResult(execution, step, result);
}

/** A pure step that goes on in later turns. Nothing is recorded until it ends, since it can simply be done again. */
function reportLater(execution: Execution, step: RunningStep, result: Promise<unknown>): void {
  const { task } = step;
  task.onCancel = () => step.cancel();
  const reported = result.then(
    (output) => {
      if (task.open && execution.lease.held) reportResult(execution, step, output);
    },
    (error) =>
      outlastsOutage(execution, task, error) ? execution.plan.requeue(task) : reportFailure(execution, step, error),
  );
  execution.track(task.address, () => reported);
}

function run(step: RunningStep, config: JsonObject): unknown {
  const { definition } = step.task.node;
  const runner = runners.get(definition);
  if (!runner) throw new TypeError(`No runner is registered for "${definition.type}".`);
  return inTurns(step, runner(config, step));
}

function inTurns<Result>(step: RunningStep, work: Result | Stepwise<Result>): Result | Promise<Result> {
  return isGeneratorObject(work) ? turns.finish(step, work as Stepwise<Result>) : (work as Result);
}

function reportResult({ plan }: Execution, { task, notes }: RunningStep, result: unknown): void {
  if (result instanceof Loop) plan.repeat(task, result);
  else if (result instanceof Branch) plan.finish(task, result.output, { port: result.port, notes });
  else plan.finish(task, result, notes && { notes });
}

function reportFailure(execution: Execution, step: RunningStep, error: unknown): void {
  const { task, notes } = step;
  if (!task.open || !execution.lease.held) return;
  if (error instanceof CapRefusal) {
    step.keepPaid();
    execution.stopForCap(task, error, notes);
  } else execution.plan.fail(task, presentable(execution, error, step.masks), notes);
}

export function presentable({ host, runId }: Execution, error: unknown, masks: Masks): MillraceError {
  if (error instanceof Fault) return error;
  if (error instanceof MillraceError) return new MillraceError(error.code, masks.maskText(error.message), error);
  host.log.error(
    { runId, stack: masks.maskText(error instanceof Error ? String(error.stack) : String(error)) },
    'step crashed',
  );
  return new MillraceError('INTERNAL_ERROR', "Millrace itself failed here. The server's log has the cause.");
}

async function performInTime(execution: Execution, step: RunningStep): Promise<void> {
  const { task } = step;
  const { plan, history, secrets } = execution;
  let outcome: unknown;
  try {
    if (!task.open) return;
    if (execution.isBackingOff(task)) {
      await execution.backOff(step.pauseUntil(history.records.get(task.address)?.retryAt ?? 0));
      plan.requeue(task);
      return;
    }
    // The attempt before this one was cancelled in flight, and has only now landed.
    if (history.records.get(task.address)?.port !== undefined) return plan.requeue(task);

    plan.begin(task);
    const { credentials } = task.frame.call.graph;
    if (credentials.length > 0) secrets.learn(credentials, await execution.workspace.vault.reveal(credentials));
    const memory = task.node.readsMemory && step.carrier(agentMemory);
    if (memory) task.memory = await new Conversation(execution, step, memory).read();
    const filling = inTurns(
      step,
      evaluateStepwise(() => step.resolveConfig()),
    );
    const config = filling instanceof Promise ? await filling : filling;
    if (!task.open) throw cancelled();
    const staged = execution.rehearsal && (await execution.rehearsal.outcomeOf(step, config));
    if (staged) {
      const { output, ...finish } = staged;
      if (task.open && execution.lease.held) plan.finish(task, output, finish);
      return;
    }
    const attempt = () => runWithEffect(execution, step, config);
    const result = await (surroundings.get(task.node.definition)?.(config, step, attempt) ?? attempt());
    if (!execution.lease.held || !(task.open || step.shielded)) return;
    const mask = (output: unknown) => (output === task.input ? output : step.masked(output));
    outcome = result instanceof Branch ? new Branch(result.port, mask(result.output)) : mask(result);
  } catch (error) {
    if (task.open && hasCode(error, 'SHUTTING_DOWN') && execution.stopSignal.aborted) return plan.requeue(task);
    if (!outlastsOutage(execution, task, error)) return reportFailure(execution, step, error);
    // A commit lands only once the database is back.
    await execution.lease.sync();
    return plan.requeue(task);
  }
  reportResult(execution, step, outcome);
}

/** The signal that stops the server often reaches the programs beside it too, such as an MCP command. */
function wasCutOffByStop({ host }: Execution, error: unknown): boolean {
  const cause = error instanceof MillraceError && error.code === 'OUTCOME_UNKNOWN' ? error.cause : error;
  return host.expectsStop && hasCode(cause, 'CONNECTION_LOST');
}

/** An outage of Millrace's own is no failure of the step, so it begins again, as it would after a crash. */
function outlastsOutage(execution: Execution, task: Task, error: unknown): boolean {
  if (!task.open || error instanceof Fault || !(isOutage(error) || wasCutOffByStop(execution, error))) return false;
  const count = (outages.get(task) ?? 0) + 1;
  outages.set(task, count);
  return count <= MOST_OUTAGES;
}

/** The journal reaches the disk before the world is touched, and says of a write that it may have left. */
async function runWithEffect(execution: Execution, step: RunningStep, config: JsonObject): Promise<unknown> {
  const { history, lease } = execution;
  const { task } = step;
  const { definition } = task.node;
  const effect = definition.effectOf?.(config) ?? definition.effect;
  if (effect === 'pure' || effect === 'composed') return run(step, config);

  if (effect === 'write') await clearToSend(execution, step);
  try {
    await lease.sync();
    if (!task.open) throw cancelled();
    step.shielded = effect !== 'read';
    return await run(step, config);
  } catch (error) {
    const wasSending = step.shielded;
    step.shielded = false;
    if (effect !== 'write') throw error;
    if (wasSending && leavesDoubt(error))
      throw outcomeUnknown(presentable(execution, error, step.masks).message, error);
    history.add('cleared', task.address, undefined);
    lease.touch();
    throw error;
  }
}

/** Anything but a refusal by the other side, or a request that never left. */
function leavesDoubt(error: unknown): boolean {
  return !(error instanceof MillraceError) || error instanceof UnansweredError || AFTER_ARRIVAL.has(error.code);
}

async function clearToSend({ history }: Execution, step: RunningStep): Promise<void> {
  const { address } = step.task;
  const record = history.records.get(address);
  const { restores } = history;
  if (record?.doubts === 0 && history.legacies?.get(address)?.inDoubt) history.add('sending', address, undefined);
  if (record && (record.inDoubt || restores > 0)) {
    const [key, cause] =
      restores > 0
        ? [
            `restored:${restores}:${record.attempts}:${record.doubts}`,
            `This run was restored from a backup, and step "${address}" may have sent its write after the backup was taken.`,
          ]
        : [`doubt:${record.doubts}`, `Step "${address}" was sending a write, and no answer was recorded.`];
    const { status } = await step.ask(key, {
      kind: 'outcome-unknown',
      prompt: `${cause} It may have taken effect. Check with the other side, then choose whether to send it again.`,
    });
    if (status !== 'approved') throw outcomeUnknown('No answer to this write was recorded.');
  }
  if (!step.task.open) throw cancelled();
  history.add('sending', address, undefined);
}
