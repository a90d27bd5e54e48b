const TURN_MS = 5;

interface Share {
  usedMs: number;
  waiting: (() => void)[];
}

/** Shares the thread: in each round of the event loop, every workspace gets a few milliseconds for its steps. */
export class Turns {
  private readonly shares = new Map<string, Share>();

  /** Calls `work` with its deadline on the `performance` clock, now or in a later round. */
  take(workspaceId: string, work: (deadline: number) => void): void {
    const share = this.shareOf(workspaceId);
    if (share.usedMs < TURN_MS) this.spend(share, work);
    else share.waiting.push(() => this.spend(share, work));
  }

  /** Puts `work` at the back of its workspace's line. */
  defer(workspaceId: string, work: (deadline: number) => void): void {
    const share = this.shareOf(workspaceId);
    share.waiting.push(() => this.spend(share, work));
  }

  private spend(share: Share, work: (deadline: number) => void): void {
    const began = performance.now();
    work(began + TURN_MS - share.usedMs);
    share.usedMs += performance.now() - began;
  }

  private shareOf(workspaceId: string): Share {
    let share = this.shares.get(workspaceId);
    if (!share) {
      if (this.shares.size === 0) setImmediate(this.nextRound);
      share = { usedMs: 0, waiting: [] };
      this.shares.set(workspaceId, share);
    }
    return share;
  }

  private readonly nextRound = (): void => {
    for (const [workspaceId, share] of this.shares) {
      share.usedMs = 0;
      if (share.waiting.length === 0) this.shares.delete(workspaceId);
    }
    if (this.shares.size === 0) return;
    setImmediate(this.nextRound);
    for (const share of this.shares.values()) {
      while (share.usedMs < TURN_MS && share.waiting.length > 0) share.waiting.shift()?.();
    }
  };
}
