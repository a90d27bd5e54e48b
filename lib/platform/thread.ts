import { parentPort, Worker } from 'node:worker_threads';
import type { MillraceError } from '@/lib/errors';

type Callable<Operations> = { [Name in keyof Operations]: (...given: never[]) => unknown };

/** A thread that does the operations of its `serve`, one at a time. Once it has ended, all that it held is gone. */
export class Thread<Operations extends Callable<Operations>> {
  private readonly worker: Worker;
  private readonly waiting: { resolve(reply: never): void; reject(error: unknown): void }[] = [];
  failure: MillraceError | undefined;

  constructor(
    script: URL,
    youngGenerationMb: number,
    private readonly describeEnd: (cause: unknown) => MillraceError,
  ) {
    this.worker = new Worker(script, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: youngGenerationMb } });
    this.worker.on('error', (cause) => this.fail(cause));
    this.worker.on('exit', () => this.fail(undefined));
    this.worker.on('message', (reply) => {
      this.waiting.shift()?.resolve(reply as never);
      // One that is being closed must keep the process alive until it has ended.
      if (this.waiting.length === 0 && !this.failure) this.worker.unref();
    });
  }

  call<Name extends keyof Operations>(name: Name, ...given: Parameters<Operations[Name]>) {
    return new Promise<ReturnType<Operations[Name]>>((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.worker.postMessage([name, ...given]);
      this.worker.ref();
      this.waiting.push({ resolve, reject });
    });
  }

  async close(): Promise<void> {
    this.fail(undefined);
    await this.worker.terminate();
  }

  private fail(cause: unknown): void {
    this.failure ??= this.describeEnd(cause);
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
  }
}

/** Each message gets one reply, in order. A throw ends the thread, since what it holds may then be half changed. */
export function serve<Operations extends Callable<Operations>>(operations: Operations): void {
  parentPort?.on('message', ([name, ...given]: [keyof Operations, ...unknown[]]) => {
    parentPort?.postMessage(Reflect.apply(operations[name], undefined, given));
  });
}
