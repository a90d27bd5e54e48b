import type { Fault } from './fault';
import type { Ending, Frame, FrameOwner } from './frame';

/** What a For each asks of the planner. */
export class Loop {
  constructor(
    readonly items: unknown[],
    readonly concurrency: number,
    readonly continueOnError: boolean,
  ) {}
}

interface LoopStep {
  startPass(passes: Passes, item: unknown, index: number): void;
  /** A pass that failed and was let go stays failed, so it is journalled. Any other is worked out from its steps. */
  recallFailure(index: number): unknown;
  rememberFailure(index: number, result: unknown): void;
  finish(items: unknown[], messages: string[] | undefined): void;
  fail(fault: Fault): void;
}

/** A loop under way. It opens passes as others end, and keeps their results in input order. */
export class Passes implements FrameOwner {
  private readonly results: unknown[] = [];
  private readonly messages: (string[] | undefined)[] = [];
  private running = 0;

  constructor(
    private readonly loop: Loop,
    private readonly step: LoopStep,
  ) {}

  fill(): void {
    const { items, concurrency, continueOnError } = this.loop;
    while (this.running < concurrency && this.results.length < items.length) {
      const index = this.results.length;
      const failure = continueOnError ? this.step.recallFailure(index) : undefined;
      this.results.push(failure);
      if (failure !== undefined) continue;
      this.running++;
      this.step.startPass(this, items[index] ?? null, index);
    }
    if (this.running > 0) return;
    const messages = this.messages.flatMap((blocks) => blocks ?? []);
    this.step.finish(this.results, messages.length > 0 ? messages : undefined);
  }

  ended({ loop }: Frame, { output, messages }: Ending): void {
    const index = loop?.index ?? 0;
    this.results[index] = output;
    if (messages) this.messages[index] = messages;
    this.running--;
    this.fill();
  }

  failed(frame: Frame, fault: Fault): void {
    if (!this.loop.continueOnError) {
      this.step.fail(fault);
      return;
    }
    const result = fault.asOutput;
    this.step.rememberFailure(frame.loop?.index ?? 0, result);
    this.ended(frame, { output: result });
  }
}
