import { Roster } from '@/lib/platform/roster';
import type { RunEvents, RunView } from '@/lib/services/runs/schema';
import type { AnswerNews } from './answer/voice';

export type Token = RunEvents['token'] & { answer?: AnswerNews | undefined };

export interface Watcher {
  /** After each commit of the run. */
  changed(run: RunView): void;
  /** A watcher that takes tokens makes the run's model calls stream. */
  token?(token: Token): void;
  /** The server is stopping. */
  closed(): void;
}

/** Who is following which run. A run never depends on them. */
export class Watchers {
  private readonly byRun = new Roster<string, Set<Watcher>>();
  /** What steps in flight have streamed so far, for those who join late. By run id, then by address. */
  private readonly streamed = new Roster<string, Map<string, Token[]>>();
  private open = true;

  /** Gives the way to stop watching. */
  add(runId: string, watcher: Watcher): () => void {
    const watchers = this.byRun.get(runId) ?? new Set();
    this.byRun.set(runId, watchers.add(watcher));
    for (const tokens of this.streamed.get(runId)?.values() ?? []) for (const token of tokens) watcher.token?.(token);
    if (!this.open) queueMicrotask(() => watcher.closed());
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.byRun.delete(runId);
    };
  }

  wantTokens(runId: string): boolean {
    for (const watcher of this.byRun.get(runId) ?? []) if (watcher.token) return true;
    return false;
  }

  changed(run: RunView): void {
    for (const watcher of this.byRun.get(run.id) ?? []) watcher.changed(run);
  }

  token(runId: string, token: Token): void {
    for (const watcher of this.byRun.get(runId) ?? []) watcher.token?.(token);
    const steps = this.streamed.get(runId) ?? new Map<string, Token[]>();
    const tokens = steps.get(token.address) ?? [];
    tokens.push(token);
    this.streamed.set(runId, steps.set(token.address, tokens));
  }

  forgetTokens(runId: string, address: string): void {
    const steps = this.streamed.get(runId);
    if (steps?.delete(address) && steps.size === 0) this.streamed.delete(runId);
  }

  close(): void {
    this.open = false;
    for (const watchers of this.byRun.values()) for (const watcher of watchers) watcher.closed();
  }
}
