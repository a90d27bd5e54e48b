import { type CalleeMark, calleeKey, type Outcome, type Result } from '@/lib/engine/call';
import type { Task } from '@/lib/engine/frame';
import { runTooLarge } from '@/lib/engine/plan';
import type { Answer, Question } from '@/lib/engine/question';
import { asStored } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import { newId } from '@/lib/platform/ids';
import type { Execution } from './execution';
import { insertApproval, insertNotices } from './journal';
import { cancelled } from './step-errors';
import { type Masks, masksFor } from './step-masks';

/** What a step can remember, wait for and call, such that it picks up there after a crash. */
export class DurableStep {
  /** Ends the wait that it is in, if any. */
  protected interrupt: (() => void) | undefined;

  constructor(
    protected readonly execution: Execution,
    readonly task: Task,
  ) {}

  /** All that the step brings back passes through these. */
  get masks(): Masks {
    return masksFor(this.task.node, this.execution.secrets);
  }

  async once<Result>(key: string, work: () => Result | Promise<Result>): Promise<Result> {
    const { history } = this.execution;
    const known = history.recall(this.task.address, key);
    if (known !== undefined) return known as Result;
    if (!this.task.open) throw cancelled();
    // The plan looks only between steps, and an agent can go on for long within one.
    if (history.segments.bytes > LIMITS.runBytes) throw runTooLarge(`stores at most ${formatBytes(LIMITS.runBytes)}`);
    const replay = this.execution.rehearsal?.replay;
    const recorded = replay && (await replay.replyFor(this.task, key));
    const result = asStored(this.masks.mask(recorded ?? (await work())));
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
        const asker = { id: node.id, name: node.source.label || node.definition.title };
        lease.attach(insertApproval(lease.run, open.approvalId, asker, question, open.expiresAt));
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
