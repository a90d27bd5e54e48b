import { setImmediate as nextTurn } from 'node:timers/promises';
import { createQueue } from './database/queue';

const PAUSE_MS = { busy: 200, idle: 1000 };

/**
 * Looks again and again for rows that are due. It holds nothing, so a crash or a second process changes nothing.
 * `work` resolves to true if more will be due soon.
 */
export class Sweeper {
  private readonly inTurn = createQueue();
  private next: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly work: (warn: (error: unknown) => void) => Promise<unknown>,
    private readonly report: (error: unknown) => void,
  ) {}

  /** Resolves after a look that began after the call. It then goes on looking by itself. */
  look(): Promise<void> {
    this.next ??= nextTurn().then(() => this.inTurn(() => this.sweep()));
    return this.next;
  }

  /** Waits for the look that is under way. */
  stop(): Promise<void> {
    this.stopped = true;
    return this.inTurn(async () => clearTimeout(this.timer));
  }

  private async sweep(): Promise<void> {
    this.next = undefined;
    if (this.stopped) return;
    const warn = (error: unknown) => void (this.stopped || this.report(error));
    const isBusy = await this.work(warn).catch(warn);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.look(), PAUSE_MS[isBusy === true ? 'busy' : 'idle']).unref();
  }
}
