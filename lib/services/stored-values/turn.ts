import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Change, Entry } from '@/lib/nodes/connect/key-value/capability';

/** The turn of a process that died is over after this long. A live one renews it. */
const TURN_MS = 60_000;
const POLL_MS = { first: 10, longest: 500 };

export interface Taker {
  /** The same after a crash, so that a step never waits for its own turn. */
  idempotencyKey: string;
  signal: AbortSignal;
}

type Changing = (key: string, decide: (current: Entry | undefined) => Change) => Promise<unknown>;

/** Does the work while no other step, of any run or process, has the turn at this key. The turn is a stored value. */
export async function inTurn<Result>(change: Changing, key: string, taker: Taker, work: () => Promise<Result>) {
  const place = `turn/${createHash('sha256').update(key).digest('hex')}`;
  const holder = taker.idempotencyKey;
  const take = () =>
    change(place, (current) =>
      current && current.value !== holder
        ? { result: false }
        : { entry: { value: holder, expiresAt: Date.now() + TURN_MS }, result: true },
    );
  for (let pause = POLL_MS.first; !(await take()); pause = Math.min(2 * pause, POLL_MS.longest))
    await sleep(pause, undefined, { signal: taker.signal });
  // A renewal that fails is made up for by the next, and a turn that cannot be given back runs out.
  const renewal = setInterval(() => take().catch(() => {}), TURN_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    const giveBack = (current?: Entry) => ({ entry: current?.value === holder ? null : undefined, result: null });
    await change(place, giveBack).catch(() => {});
  }
}
