import { type ChildProcess, fork } from 'node:child_process';
import type { Socket } from 'node:net';
import { setPriority } from 'node:os';
import { MillraceError } from '@/lib/errors';
import { formatBytes } from '@/lib/limits';
import { priorityBelow } from '@/lib/platform/priority';
import { tooLarge } from '../errors';
import { OUT_OF_MEMORY, type Outcome, type Reply, type Request } from './protocol';

export interface Bounds {
  seconds: number;
  memoryBytes: number;
}

/** A process, not a thread: only so can all of its memory be counted, and given back. It gets none of the settings. */
export class ParserProcess {
  ended = false;
  readonly #child: ChildProcess;
  readonly #ready: Promise<unknown>;
  #said = '';

  constructor(
    program: URL,
    private readonly bounds: Bounds,
  ) {
    this.#child = fork(program, [String(bounds.memoryBytes)], {
      execArgv: [`--max-old-space-size=${Math.floor((bounds.memoryBytes * 0.75) / 2 ** 20)}`],
      env: { NODE_ENV: 'production', TZ: 'UTC' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    if (this.#child.pid) setPriority(this.#child.pid, priorityBelow(10));
    this.#child.stderr?.on('data', (text: Buffer) => {
      this.#said = (this.#said + text).slice(-8000);
    });
    // A process that could not start, or be written to, also closes.
    this.#child.on('error', () => this.end()).on('close', () => this.end());
    this.#ready = new Promise((resolve) => this.#child.once('message', resolve));
    // While a job runs, its timer keeps the server's event loop alive.
    for (const handle of [this.#child, this.#child.channel, this.#child.stderr as Socket | null]) handle?.unref();
  }

  async run(request: Request, signal: AbortSignal): Promise<Outcome> {
    const { seconds } = this.bounds;
    let release = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const stop = (error: unknown) => {
          this.end();
          reject(error);
        };
        const answered = (reply: Reply) => {
          if (reply === 'ready') return;
          if (reply.spent) this.end();
          resolve(reply);
        };
        const closed = () => stop(this.#whyClosed(request.name));
        const aborted = () => stop(signal.reason);
        const timer = setTimeout(() => stop(tooLarge(request.name, `it takes more than ${seconds} s`)), seconds * 1000);
        this.#child.on('message', answered).on('close', closed);
        signal.addEventListener('abort', aborted);
        release = () => {
          clearTimeout(timer);
          this.#child.off('message', answered).off('close', closed);
          signal.removeEventListener('abort', aborted);
        };
        this.#ready.then(() => this.#child.send(request)).catch(stop);
      });
    } finally {
      release();
    }
  }

  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.#child.kill('SIGKILL');
  }

  #whyClosed(name: string): MillraceError {
    if (this.#said.includes(OUT_OF_MEMORY)) {
      return tooLarge(name, `it needs more than ${formatBytes(this.bounds.memoryBytes)} of memory`);
    }
    const message = `The process that was reading "${name}" stopped unexpectedly. Try again.`;
    return new MillraceError('PARSER_FAILED', message, { transient: true, cause: this.#said });
  }
}
