import { parseStepwise, stringifyStepwise } from '@/lib/json-stepwise';
import { turns } from '../turns';
import { Call, type CodeRequest } from './call';
import { Thread } from './thread';

const THREADS = 6;
const THREADS_PER_WORKSPACE = 2;
const BATCH = 32;

/** Threads start on demand. Workspaces take turns, and none can hold more than its share of them. */
export class Pool {
  #threads: Thread[] = [];
  /** By workspace, in the order of their turns. */
  readonly #waiting = new Map<string, Call[]>();
  #dispatching = false;

  async run(request: CodeRequest): Promise<unknown> {
    const input = await turns.finish(request, stringifyStepwise(request.input ?? null));
    return turns.finish(request, parseStepwise(await this.#call(request, input)));
  }

  async #call(request: CodeRequest, input: string): Promise<string> {
    const { signal } = request;
    signal.throwIfAborted();
    let cancel = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const call = new Call(request, input, resolve, reject);
        cancel = () => {
          call.fail(signal.reason);
          for (const thread of this.#threads) thread.abandon(call);
        };
        signal.addEventListener('abort', cancel);
        this.#queueOf(call).push(call);
        this.#dispatchSoon();
      });
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  #queueOf({ request: { workspaceId } }: Call): Call[] {
    const queue = this.#waiting.get(workspaceId) ?? [];
    this.#waiting.set(workspaceId, queue);
    return queue;
  }

  /** Waiting a moment lets calls that are made together travel together. */
  #dispatchSoon(): void {
    if (this.#dispatching) return;
    this.#dispatching = true;
    queueMicrotask(() => {
      this.#dispatching = false;
      this.#threads = this.#threads.filter(({ ended }) => !ended);
      this.#dispatch();
    });
  }

  #dispatch(): void {
    // A workspace that is served goes to the back, where this loop meets it again.
    for (const [workspaceId, queue] of this.#waiting) {
      if (this.#threads.filter((thread) => thread.workspaceId === workspaceId).length >= THREADS_PER_WORKSPACE)
        continue;
      const free = this.#threads.find((thread) => thread.workspaceId === undefined);
      if (!free && this.#threads.length === THREADS) return;
      const batch = queue.splice(0, BATCH).filter(({ settled }) => !settled);
      if (batch.length > 0) (free ?? this.#start()).run(batch);
      this.#waiting.delete(workspaceId);
      if (queue.length > 0) this.#waiting.set(workspaceId, queue);
    }
  }

  #start(): Thread {
    const thread = new Thread((unstarted) => {
      if (unstarted[0]) this.#queueOf(unstarted[0]).unshift(...unstarted);
      this.#dispatchSoon();
    });
    this.#threads.push(thread);
    return thread;
  }
}
