import { MillraceError, UnansweredError } from '@/lib/errors';
import type { McpOptions } from './types';

/** One caller's use of a server: how long it may take, and whether its tool call has left. */
export class Attempt {
  sent = false;
  private readonly controller = new AbortController();
  /** Its reason is the caller's own, or the error for the time limit. */
  readonly signal = this.controller.signal;
  private readonly timer: NodeJS.Timeout;
  private readonly cancel = () => this.controller.abort(this.options.signal.reason);

  constructor(
    name: string,
    readonly options: McpOptions,
  ) {
    options.signal.throwIfAborted();
    options.signal.addEventListener('abort', this.cancel);
    this.timer = setTimeout(() => {
      const message = `${name} did not answer within ${options.timeoutMs / 1000} s.`;
      this.controller.abort(
        this.sent
          ? new UnansweredError('TIMEOUT', message)
          : new MillraceError('TIMEOUT', message, { transient: true }),
      );
    }, options.timeoutMs);
  }

  /** Waits for work that others may share, so giving up does not stop it. */
  wait<Value>(work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      work.then(resolve, reject);
      if (this.signal.aborted) reject(this.signal.reason);
      else this.signal.addEventListener('abort', () => reject(this.signal.reason));
    });
  }

  end(): void {
    clearTimeout(this.timer);
    this.options.signal.removeEventListener('abort', this.cancel);
  }
}
