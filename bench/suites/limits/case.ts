import type { LIMITS } from '@/lib/limits';
import type { Rig } from './rig';

export interface Sizes {
  /** By default the limit itself, or for bytes 1 KiB less. */
  under?: number;
  /** By default four times the limit. */
  over?: number;
  /** It fills its workspace, and so gets a new one. */
  alone?: boolean;
  /** It mostly waits, for a clock or for one commit after another, and so runs beside the others. */
  waits?: boolean;
  /** The setting or program without which it cannot be tried. */
  needs?: () => string | false;
}

/** Does a job of this size and checks its result. Past the limit, it must fail with an error that matches. */
interface Refused extends Sizes {
  attempt(size: number, rig: Rig): Promise<unknown>;
  refusal: RegExp;
}

/** Asks for this much and gives how much there was, which must be all of it or else the limit. */
interface Clipped extends Sizes {
  measure(size: number, rig: Rig): Promise<number>;
}

export type Tried = Refused | Clipped;
export type Case = Tried | { file: string; test: string } | { untried: string };
export type Cases = Partial<Record<keyof typeof LIMITS, Case>>;

export const refused = (refusal: RegExp, attempt: Refused['attempt'], sizes?: Sizes): Case => ({
  refusal,
  attempt,
  ...sizes,
});
export const clipped = (measure: Clipped['measure'], sizes?: Sizes): Case => ({ measure, ...sizes });
export const heldBy = (file: string, test: string): Case => ({ file, test });

export const text = (length: number) => 'x'.repeat(length);
export const many = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

export async function repeat(times: number, work: (index: number) => Promise<unknown>, atOnce = 1): Promise<void> {
  let next = 0;
  const ends = await Promise.allSettled(
    many(atOnce, async () => {
      while (next < times) await work(next++);
    }),
  );
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
}

/** A limit on how many there may be. The second attempt goes on from where the first one ended. */
export function filled(refusal: RegExp, add: (index: number, rig: Rig) => Promise<unknown>, atOnce = 1): Case {
  let count = 0;
  return refused(refusal, (size, rig) => repeat(size - count, () => add(count++, rig), atOnce), { alone: true });
}
