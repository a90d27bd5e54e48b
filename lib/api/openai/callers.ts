import type { ServerResponse } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { Runtime } from '@/lib/runtime';
import type { RunView } from '@/lib/services/runs/schema';

const REMEMBERED_RUNS = 10_000;
/** A client gives its time limit in whole seconds, rounded down. */
const ROUNDING_MS = 1000;

/** Which runs have lost their caller. It is kept in memory, so that an answer costs no second commit. */
class Callers {
  private readonly byRun = new LRUCache<string, { goneAt: number }>({ max: REMEMBERED_RUNS });

  constructor(private readonly startedAt: number) {}

  /** A proxy may keep a connection open after its client has given up, so the client's time limit counts too. */
  attend(runId: string, outgoing: ServerResponse, timeoutMs: number): void {
    const caller = { goneAt: Date.now() + (timeoutMs || Number.POSITIVE_INFINITY) };
    this.byRun.set(runId, caller);
    const closed = () => {
      const isAnswered = outgoing.headersSent && outgoing.statusCode < 500 && Date.now() < caller.goneAt + ROUNDING_MS;
      caller.goneAt = isAnswered ? Number.POSITIVE_INFINITY : 0;
    };
    if (outgoing.closed) closed();
    else outgoing.once('close', closed);
  }

  /** Nobody has been given this run's answer, and nobody waits for it. */
  isUnanswered({ id, createdAt, endedAt }: Pick<RunView, 'id' | 'createdAt' | 'endedAt'>): boolean {
    const caller = this.byRun.get(id);
    if (caller) return caller.goneAt <= Date.now();
    // No connection outlasts a restart.
    return endedAt === null || (Date.parse(createdAt) < this.startedAt && this.startedAt <= Date.parse(endedAt));
  }
}

const known = new WeakMap<Runtime, Callers>();

export function callersOf(runtime: Runtime): Callers {
  const callers = known.get(runtime) ?? new Callers(runtime.startedAt);
  known.set(runtime, callers);
  return callers;
}
