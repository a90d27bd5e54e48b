import { Worker } from 'node:worker_threads';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { priorityBelow } from '../priority';
import type { Call } from './call';
import type { Reply, Setup } from './protocol';

const IDLE_MS = 30_000;
const SETUP: Setup = {
  memoryBytes: LIMITS.codeMemoryBytes,
  outputCharacters: LIMITS.valueBytes,
  consoleCharacters: LIMITS.consoleCharacters,
  sliceMs: 50,
  // Not far below, since code's time limit goes by the clock. Elsewhere than on Linux, it would slow the whole server.
  priority: process.platform === 'linux' ? priorityBelow(5) : undefined,
};

/** Tells the pool that the thread's state has changed, and hands back the calls that it will not get to. */
type Release = (unstarted: Call[]) => void;

/** One worker, and the watchdog that ends it. QuickJS's own interrupts miss long native calls, such as a sort. */
export class Thread {
  ended = false;
  readonly #worker = new Worker(new URL('./sandbox-worker.js', import.meta.url), {
    workerData: SETUP,
    execArgv: [],
    env: {},
  });
  #ready = false;
  /** The running call, then those that follow it. */
  #batch: Call[] = [];
  #handedBack = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly release: Release) {
    this.#worker.on('message', (reply: Reply) => this.#receive(reply));
    this.#worker.on('error', (cause) => {
      const message = 'The sandbox stopped unexpectedly. Try again.';
      this.#batch[0]?.fail(new MillraceError('SANDBOX_FAILED', message, { transient: true, cause }));
      this.#end();
    });
  }

  /** Whose calls it is running. Undefined when it is free. */
  get workspaceId(): string | undefined {
    return this.#batch[0]?.request.workspaceId;
  }

  run(batch: Call[]): void {
    this.#batch = batch;
    this.#handedBack = false;
    this.#worker.ref();
    this.#worker.postMessage(batch.map(({ job }) => job));
    if (this.#ready) this.#watch();
  }

  /** Ends the worker if it is stuck in this call, which has been cancelled. */
  abandon(call: Call): void {
    if (this.#ready && this.#batch[0] === call) this.#watch();
  }

  #receive(reply: Reply): void {
    if (this.ended) return;
    if (reply.type === 'console') {
      if (!this.#batch[0]?.settled) this.#batch[0]?.request.onConsole(reply.line);
      return;
    }
    this.#ready = true;
    if (reply.type === 'outcome') this.#batch.shift()?.finish(reply.outcome);
    if (reply.type === 'ready' || reply.next === 'job') this.#watch();
    else if (reply.next === 'rest') this.#rest();
    else this.#end();
  }

  #watch(): void {
    const [call] = this.#batch;
    if (!call) return;
    const limitMs = call.request.timeoutSeconds * 1000;
    const patienceMs = Math.min(2 * SETUP.sliceMs, limitMs);
    const stop = () => {
      call.timeOut();
      this.#end();
    };
    this.#after(patienceMs, () => {
      if (call.settled || patienceMs === limitMs) return stop();
      this.#after(limitMs - patienceMs, stop);
      // The rest need not wait. They stay in the batch, since a worker that began late may still answer them.
      this.#handBack(this.#batch.slice(1));
    });
  }

  /** Replaces the pending timer. Replies that piled up while the main thread was busy are read before it counts. */
  #after(ms: number, action: () => void): NodeJS.Timeout {
    clearTimeout(this.#timer);
    const timer = setTimeout(() => setImmediate(() => this.#timer === timer && !this.ended && action()), ms);
    this.#timer = timer;
    return timer;
  }

  #handBack(unstarted: Call[]): void {
    this.release(this.#handedBack ? [] : unstarted);
    this.#handedBack = true;
  }

  #rest(): void {
    this.#worker.unref();
    this.#after(IDLE_MS, () => this.#end()).unref();
    this.#handBack(this.#batch.splice(0));
  }

  #end(): void {
    this.ended = true;
    clearTimeout(this.#timer);
    void this.#worker.terminate();
    this.#handBack(this.#batch.splice(0));
  }
}
