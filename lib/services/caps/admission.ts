import { setTimeout as sleep } from 'node:timers/promises';
import { type Bound, holdFor, type Reservation, roomFor } from '@/lib/engine/spending';
import { createQueue, type Queue } from '@/lib/platform/database/queue';
import type { Balances } from './balances';
import type { Balance, Share } from './books';
import { type Cap, capReached, describeAmount, describeUse } from './cap';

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

const lineOf = (caps: Cap[]) => caps.map(({ scope }) => scope).join();

function leftOf({ nanos, tokens }: Cap, { spent, held }: Balance) {
  return {
    nanos: (nanos ?? Number.POSITIVE_INFINITY) - spent.nanos - held.nanos,
    tokens: (tokens ?? Number.POSITIVE_INFINITY) - spent.tokens - held.tokens,
  };
}

/** A reply is never shortened to fit, since one that ran out of room would be paid for again by the resume. */
const hasRoom = (bound: Bound, cap: Cap, balance: Balance) =>
  roomFor(bound, leftOf(cap, balance)) >= bound.outputTokens;

function noRoom(bound: Bound, cap: Cap, { spent }: Balance) {
  const { nanos, tokens } = holdFor(bound, bound.outputTokens);
  const most = describeAmount(cap, { nanos: nanos ?? 0, tokens: tokens ?? 0 });
  const mostly = bound.outputTokens > bound.inputTokens ? ' with its "Longest reply"' : '';
  return capReached(
    cap,
    `has no room for the next call: ${describeUse(cap, spent)} are used, and it can take ${most}${mostly}`,
  );
}

/**
 * Lets calls in under a workspace's caps, without a lock. A call stores its holds and only then checks that all the
 * holds fit. Of any two calls, in whichever processes, the later to check sees the other, so both never take the same
 * room. The look beforehand, and the line for it, only keep that check from failing often.
 */
export function createAdmission(balances: Balances, refused: (cap: Cap) => Promise<void>) {
  const lines = new Map<string, { inTurn: Queue; length: number }>();
  /** Granted here, and not yet stored. */
  const pending = new Set<Share[]>();

  async function inLine<Result>(caps: Cap[], job: () => Promise<Result>): Promise<Result> {
    const key = lineOf(caps);
    const line = lines.get(key) ?? { inTurn: createQueue(), length: 0 };
    lines.set(key, line);
    line.length++;
    return line.inTurn(job).finally(() => --line.length || lines.delete(key));
  }

  function withPending({ scope }: Cap, { spent, held }: Balance): Balance {
    const all = { ...held };
    for (const shares of pending) {
      const share = shares.find((one) => one.scope === scope);
      if (!share) continue;
      all.nanos += share.nanos;
      all.tokens += share.tokens;
      all.calls++;
    }
    return { spent, held: all };
  }

  function claim(bound: Bound, caps: Cap[]): Share[] {
    const hold = holdFor(bound, bound.outputTokens);
    const shares = caps.map(({ scope, nanos, tokens }) => ({
      scope,
      nanos: nanos === null ? 0 : (hold.nanos ?? 0),
      tokens: tokens === null ? 0 : (hold.tokens ?? 0),
    }));
    pending.add(shares);
    return shares;
  }

  /** Far from its caps, as most calls are, the balances last seen are look enough. */
  function seemsToFit(bound: Bound, caps: Cap[]): boolean {
    if (lines.has(lineOf(caps))) return false;
    return caps.every((cap) => {
      const balance = balances.lastSeen(cap);
      return balance && hasRoom(bound, cap, withPending(cap, balance));
    });
  }

  const withBalances = (caps: Cap[]) =>
    Promise.all(caps.map(async (cap) => ({ cap, balance: await balances.now(cap) })));

  async function waitForRoom({ bound, caps, check }: Applicant): Promise<Share[]> {
    let fresh = false;
    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      check();
      const bearing = await caps(fresh);
      const short = (await withBalances(bearing))
        .map(({ cap, balance }) => ({ cap, balance: withPending(cap, balance) }))
        .filter(({ cap, balance }) => !hasRoom(bound, cap, balance));
      if (short.length === 0) return claim(bound, bearing);
      const full = short.find(({ balance }) => balance.held.calls === 0);
      if (!full) await sleep(pause);
      // Another process may have raised the cap a moment ago.
      else if (!fresh) fresh = true;
      else return refused(full.cap).then(() => Promise.reject(noRoom(bound, full.cap, full.balance)));
    }
  }

  async function allFit(caps: Cap[], shares: Share[]): Promise<boolean> {
    if (!caps.every((cap) => shares.some(({ scope }) => scope === cap.scope))) return false;
    const left = (await withBalances(caps)).map(({ cap, balance }) => leftOf(cap, balance));
    return left.every(({ nanos, tokens }) => nanos >= 0 && tokens >= 0);
  }

  return async function admit(applicant: Applicant, caps: Cap[]): Promise<Reservation> {
    const { bound } = applicant;
    const look = () => inLine(caps, () => waitForRoom(applicant));
    let shares = seemsToFit(bound, caps) ? claim(bound, caps) : await look();
    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      const reservation = await applicant
        .reserve({ ...bound, capped: bound.capped || shares.length > 0 }, shares)
        .finally(() => pending.delete(shares));
      let fits = false;
      try {
        fits = await allFit(await applicant.caps(false), shares);
      } finally {
        if (!fits) reservation.settle('refused');
      }
      if (fits) return reservation;
      await sleep(Math.random() * pause);
      shares = await look();
    }
  };
}
