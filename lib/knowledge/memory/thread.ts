import { Worker } from 'node:worker_threads';
import { MillraceError } from '@/lib/errors';
import type { Operations } from './protocol';

/** The thread in which indexes are built and searched. Once it has ended, all that it held is gone. */
export class Thread {
  private readonly worker = new Worker(new URL('./index-worker.js', import.meta.url), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
  });
  private readonly waiting: { resolve(reply: never): void; reject(error: unknown): void }[] = [];
  failure: MillraceError | undefined;

  constructor() {
    this.worker.on('error', (cause) => this.fail(cause));
    this.worker.on('exit', () => this.fail(undefined));
    this.worker.on('message', (reply) => {
      this.waiting.shift()?.resolve(reply as never);
      if (this.waiting.length === 0) this.worker.unref();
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
    await this.worker.terminate();
  }

  private fail(cause: unknown): void {
    const message = 'The search index stopped unexpectedly, and will be built again. Try again.';
    this.failure ??= new MillraceError('STORE_BUSY', message, { transient: true, cause });
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
  }
}
