import { MillraceError } from '@/lib/errors';
import type { StepFailure } from './entries';

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 60_000;

/** A step's failure on its way out through the loops and workflows around it. */
export class Fault extends MillraceError {
  constructor(
    readonly failure: StepFailure,
    { transient, retryAfterMs }: Pick<MillraceError, 'transient' | 'retryAfterMs'>,
  ) {
    super(failure.code, failure.message, { transient, retryAfterMs });
  }

  /** The message names the innermost step by its address, and `node` is always one of the workflow at hand. */
  static at(node: string, address: string, error: MillraceError): Fault {
    const message = error instanceof Fault ? error.message : `Step "${address}": ${error.message}`;
    return new Fault({ code: error.code, message, node }, error);
  }

  /** What a later node, or a loop's result, gets in place of an output. */
  get asOutput(): { error: StepFailure } {
    return { error: { code: this.code, message: this.message } };
  }

  /** Undefined if another try cannot help, or would come sooner than the other side allows. */
  backoffMs(retriesSoFar: number): number | undefined {
    const delayMs = Math.max(FIRST_BACKOFF_MS * 2 ** retriesSoFar, Math.ceil(this.retryAfterMs ?? 0));
    return this.transient && delayMs <= LONGEST_BACKOFF_MS ? delayMs : undefined;
  }
}
