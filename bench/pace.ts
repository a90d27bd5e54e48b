import { setTimeout as sleep } from 'node:timers/promises';

/** Calls `act` on a fixed timetable, however slowly earlier calls end. It hears when it was due, on the `performance` clock. */
export async function atRate(
  perSecond: number,
  until: AbortSignal,
  act: (n: number, dueAt: number) => Promise<unknown>,
): Promise<void> {
  const began = performance.now();
  const underWay = new Set<Promise<unknown>>();
  const faults: unknown[] = [];
  for (let n = 1; faults.length === 0; n++) {
    const dueAt = began + (n * 1000) / perSecond;
    if (dueAt > performance.now()) await sleep(dueAt - performance.now());
    if (until.aborted) break;
    const call: Promise<unknown> = act(n, dueAt)
      .catch((fault) => faults.push(fault))
      .finally(() => underWay.delete(call));
    underWay.add(call);
  }
  await Promise.all(underWay);
  if (faults.length > 0) throw faults[0];
}
