import { setTimeout as sleep } from 'node:timers/promises';
import { type Bound, holdFor, type Reservation, roomFor } from '@/lib/engine/spending';
import { createQueue, type Queue } from '@/lib/platform/database/queue';
import type { Balance, Share } from './books';
import { type Cap, type CapRefusal, capReached, describeUse } from './cap';

const PAUSE_MS = { first: 5, longest: 200 };

/** One call on its way to a provider. */
export interface Applicant {
  bound: Bound;
  /** The caps that bear on it. `fresh` asks for those in the database, and not the ones last seen. */
  caps(fresh: boolean): Promise<Cap[]>;
  /** Throws if the call is no longer wanted. */
  check(): void;
  /** Stores the reservation, with a hold for each share in the same commit. Its settlement must remove them. */
  reserve(bound: Bound, shares: Share[]): Promise<Reservation>;
}

interface Claim {
  bound: Bound;
  shares: Share[];
  /** The cap that left less room for the reply than was wanted. */
  squeezedBy?: Cap | undefined;
}

function leftOf({ nanos, tokens }: Cap, { spent, held }: Balance) {
  return {
    nanos: (nanos ?? Number.POSITIVE_INFINITY) - spent.nanos - held.nanos,
    tokens: (tokens ?? Number.POSITIVE_INFINITY) - spent.tokens - held.tokens,
  };
}

/**
 * Lets calls in under a workspace's caps, without a lock. A call stores its holds and only then checks that all the
 * holds fit. Of any two calls, in whichever processes, the later to check sees the other, so both never take the same
 * room. The look beforehand, and the line for it, only keep that check from failing often.
 */
export function createAdmission(balanceOf: (cap: Cap) => Promise<Balance>, refused: (cap: Cap) => Promise<void>) {
  const lines = new Map<string, { inTurn: Queue; length: number }>();
  /** Granted here, and not yet stored. */
  const pending = new Set<Claim>();

  async function inLine<Result>(caps: Cap[], job: () => Promise<Result>): Promise<Result> {
    const key = caps.map(({ scope }) => scope).join();
    const line = lines.get(key) ?? { inTurn: createQueue(), length: 0 };
    lines.set(key, line);
    line.length++;
    return line.inTurn(job).finally(() => --line.length || lines.delete(key));
  }

  function withPending({ scope }: Cap, { spent, held }: Balance): Balance {
    const all = { ...held };
    for (const { shares } of pending) {
      const share = shares.find((one) => one.scope === scope);
      if (!share) continue;
      all.nanos += share.nanos;
      all.tokens += share.tokens;
      all.calls++;
    }
    return { spent, held: all };
  }

  async function look(bound: Bound, caps: Cap[]): Promise<Claim | CapRefusal | 'wait'> {
    const balances = await Promise.all(caps.map(async (cap) => ({ cap, stored: await balanceOf(cap) })));
    let [outputTokens, mustWait] = [bound.outputTokens, false];
    let squeezedBy: Cap | undefined;
    for (const { cap, stored } of balances) {
      const balance = withPending(cap, stored);
      const room = roomFor(bound, leftOf(cap, balance));
      if (room >= outputTokens) continue;
      if (balance.held.calls > 0) mustWait = true;
      // A reply with less room than it is likely to need would be paid for and then thrown away.
      else if (room < Math.min(bound.estimate.outputTokens, bound.outputTokens))
        return capReached(cap, `has no room for the next call: ${describeUse(cap, balance.spent)} are used`);
      else [outputTokens, squeezedBy] = [room, cap];
    }
    if (mustWait) return 'wait';
    const hold = holdFor(bound, outputTokens);
    const shares = caps.map(({ scope, nanos, tokens }) => ({
      scope,
      nanos: nanos === null ? 0 : (hold.nanos ?? 0),
      tokens: tokens === null ? 0 : (hold.tokens ?? 0),
    }));
    const claim = { bound: caps.length > 0 ? { ...bound, outputTokens, capped: true } : bound, shares, squeezedBy };
    pending.add(claim);
    return claim;
  }

  async function claimRoom({ bound, caps, check }: Applicant): Promise<Claim> {
    let fresh = false;
    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      check();
      const outcome = await look(bound, await caps(fresh));
      if (outcome === 'wait') await sleep(pause);
      else if ('shares' in outcome) return outcome;
      // Another process may have raised the cap a moment ago.
      else if (!fresh) fresh = true;
      else return refused(outcome.cap).then(() => Promise.reject(outcome));
    }
  }

  async function allFit(caps: Cap[]): Promise<boolean> {
    const left = await Promise.all(caps.map(async (cap) => leftOf(cap, await balanceOf(cap))));
    return left.every(({ nanos, tokens }) => nanos >= 0 && tokens >= 0);
  }

  return async function admit(applicant: Applicant, caps: Cap[]): Promise<Reservation> {
    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      const claim = await inLine(caps, () => claimRoom(applicant));
      const { bound, shares, squeezedBy } = claim;
      const reservation = await applicant.reserve(bound, shares).finally(() => pending.delete(claim));
      let fits = false;
      try {
        const bearing = await applicant.caps(false);
        const holdsAll = bearing.every((cap) => shares.some(({ scope }) => scope === cap.scope));
        fits = holdsAll && (await allFit(bearing));
      } finally {
        if (!fits) reservation.settle('refused');
      }
      if (!fits) await sleep(Math.random() * pause);
      else if (!squeezedBy || reservation.outputTokens !== bound.outputTokens) return reservation;
      else {
        const how = `left room for ${bound.outputTokens} tokens, and the reply needed more`;
        return { ...reservation, cutShort: () => refused(squeezedBy).then(() => capReached(squeezedBy, how)) };
      }
    }
  };
}
