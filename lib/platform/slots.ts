/** Whose turn a job takes, and what calls it off. A step is one. */
export interface Holder {
  workspaceId: string;
  signal: AbortSignal;
}

/** Bounds how many jobs run at once. A free slot goes to the waiting workspace that holds the fewest. */
export class Slots {
  readonly #holders: string[] = [];
  /** By workspace, in the order of their turns. */
  readonly #waiting = new Map<string, Set<() => void>>();

  constructor(
    private readonly total: number,
    private readonly perWorkspace: number,
  ) {}

  async run<Result>(holder: Holder, job: () => Promise<Result>): Promise<Result> {
    await this.#take(holder);
    try {
      holder.signal.throwIfAborted();
      return await job();
    } finally {
      this.#holders.splice(this.#holders.indexOf(holder.workspaceId), 1);
      this.#admit();
    }
  }

  #take({ workspaceId, signal }: Holder): Promise<void> {
    signal.throwIfAborted();
    const queue = this.#waiting.get(workspaceId) ?? new Set();
    this.#waiting.set(workspaceId, queue);
    return new Promise((resolve, reject) => {
      const enter = () => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      const leave = () => {
        queue.delete(enter);
        if (queue.size === 0) this.#waiting.delete(workspaceId);
        reject(signal.reason);
      };
      signal.addEventListener('abort', leave);
      queue.add(enter);
      this.#admit();
    });
  }

  #admit(): void {
    if (this.#holders.length === this.total) return;
    const held = (workspaceId: string) => this.#holders.filter((holder) => holder === workspaceId).length;
    const [next] = [...this.#waiting].sort(([a], [b]) => held(a) - held(b));
    if (!next || held(next[0]) === this.perWorkspace) return;
    const [workspaceId, queue] = next;
    const [enter] = queue;
    if (enter) queue.delete(enter);
    this.#waiting.delete(workspaceId);
    if (queue.size > 0) this.#waiting.set(workspaceId, queue);
    this.#holders.push(workspaceId);
    enter?.();
  }
}
