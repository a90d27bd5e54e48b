import type { History } from '@/lib/engine/history';
import { stringifyStepwise } from '@/lib/json-stepwise';
import { turns } from '@/lib/platform/turns';
import type { Stepwise } from '@/lib/stepwise';

const BULKY_BYTES = 128 * 1024;
/** A longer output is read from the journal, so that its commit does not write it twice. */
const MOST_COPIED = 1024 * 1024;
/** A run goes on while its journal is written out, and must not put its commit off for ever. */
const MOST_SEGMENTS = 3;

const hasBulkySegment = ({ segments }: History) => segments.pendingBytes > BULKY_BYTES;
const hasSucceeded = ({ run }: History) => run.status === 'succeeded';

/** The JSON of a large commit, made beforehand in its workspace's turns, since the commit itself is everyone's. */
export class Bulk {
  isDone = false;
  /** What the run's row gets as its output, if the run had one by the end. */
  output: string | null | undefined;
  readonly done: Promise<void>;

  static isNeeded(history: History): boolean {
    return hasBulkySegment(history) || (history.segments.bytes > BULKY_BYTES && hasSucceeded(history));
  }

  constructor(workspaceId: string, history: History) {
    this.done = (async () => turns.finish({ workspaceId, express: true }, this.write(history)))();
  }

  /** The run has succeeded since this was made. */
  lacksOutput(history: History): boolean {
    return this.isDone && this.output === undefined && hasSucceeded(history);
  }

  private *write(history: History): Stepwise<void> {
    for (let count = 0; count < MOST_SEGMENTS && hasBulkySegment(history); count++)
      yield* history.segments.cutStepwise();
    if (hasSucceeded(history)) {
      const output = yield* stringifyStepwise(history.run.output);
      this.output = output.length > MOST_COPIED ? null : output;
    }
    this.isDone = true;
  }
}
