import { LRUCache } from 'lru-cache';

const BURST = 20;
const GAP_MS = 100;

/**
 * A wake-up costs the courier a hundred times what a short run costs. So each workspace's queued runs get a ration of
 * them, and beyond it they share wake-ups for their whole line.
 */
export class Rations {
  /** By workspace, the time by which the wake-ups so far are earned. */
  private readonly earnedAt = new LRUCache<string, number>({ max: 10_000 });
  private readonly calls = new Map<string, NodeJS.Timeout>();

  constructor(private readonly sendForLine: (workspaceId: string) => void) {}

  /** Whether a run may have a wake-up of its own. If not, one for its line follows. */
  grant(workspaceId: string): boolean {
    const now = Date.now();
    const earnedAt = Math.max(this.earnedAt.get(workspaceId) ?? 0, now) + GAP_MS;
    const granted = earnedAt <= now + BURST * GAP_MS && !this.calls.has(workspaceId);
    if (granted) this.earnedAt.set(workspaceId, earnedAt);
    else this.callForLine(workspaceId);
    return granted;
  }

  /** All calls within a moment become one wake-up, which leaves after the last of them. */
  callForLine(workspaceId: string): void {
    if (!this.calls.has(workspaceId)) this.calls.set(workspaceId, setTimeout(this.send, GAP_MS, workspaceId));
  }

  flush(): void {
    for (const workspaceId of this.calls.keys()) this.send(workspaceId);
  }

  private readonly send = (workspaceId: string): void => {
    clearTimeout(this.calls.get(workspaceId));
    this.calls.delete(workspaceId);
    this.earnedAt.set(workspaceId, Math.max(this.earnedAt.get(workspaceId) ?? 0, Date.now()) + GAP_MS);
    this.sendForLine(workspaceId);
  };
}
