import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@/lib/platform/log';

/** Work in the background, done at an interval and whenever it is woken, never twice at once. */
export function createChore(log: Log, failure: string, everyMs: number, work: (signal: AbortSignal) => Promise<void>) {
  let pause = new AbortController();
  return {
    wake: () => pause.abort(),

    /** Gives the way to stop, which aborts `signal` and waits for the work under way. */
    start(): () => Promise<void> {
      const stop = new AbortController();
      const working = (async () => {
        while (!stop.signal.aborted) {
          pause = new AbortController();
          await work(stop.signal).catch((err) => stop.signal.aborted || log.error({ err }, failure));
          await sleep(everyMs, undefined, { signal: pause.signal, ref: false }).catch(() => {});
        }
      })();
      return () => {
        stop.abort();
        pause.abort();
        return working;
      };
    },
  };
}
