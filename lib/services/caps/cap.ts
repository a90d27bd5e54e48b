import { type Bound, NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Trigger } from '../runs/schema';
import { dayAround, monthAround, type Period } from '../usage/days';
import type { CapKind } from './schema';

export interface Cap {
  kind: CapKind;
  scope: string;
  nanos: number | null;
  tokens: number | null;
  changedAt: number;
}

/** Strangers can start runs through these, so each has a cap unless someone has turned it off. */
export const PUBLIC_TRIGGERS: readonly (Trigger | null)[] = ['chat', 'webhook', 'form', 'mail'];

export function defaultCap(channelId: string): Cap {
  const nanos = LIMITS.channelUsdPerDay * NANOS_PER_DOLLAR;
  return { kind: 'channel', scope: channelId, nanos, tokens: LIMITS.channelTokensPerDay, changedAt: 0 };
}

export const noCap = (kind: CapKind, scope: string): Cap => ({ kind, scope, nanos: null, tokens: null, changedAt: 0 });

export const isOn = ({ nanos, tokens }: Cap) => nanos !== null || tokens !== null;

/** Of whichever limit is nearer. */
export function shareUsed(cap: Cap, spent: { nanos: number; tokens: number }): number {
  const share = (used: number, limit: number | null) => (limit === null ? 0 : used >= limit ? 1 : used / limit);
  return Math.max(share(spent.nanos, cap.nanos), share(spent.tokens, cap.tokens));
}

export const periodOf = ({ kind }: Cap, now: number): Period => (kind === 'channel' ? dayAround : monthAround)(now);

/** The part of a cap that a call can use up, if any. */
export function bearingOn({ price }: Bound, cap: Cap): Cap | undefined {
  const costs = price !== null && price.fixedNanos + price.inputTokenNanos + price.outputTokenNanos > 0;
  if (!price && cap.nanos !== null && cap.tokens === null) throw needsPrice(cap);
  const nanos = costs ? cap.nanos : null;
  const tokens = costs && cap.kind === 'channel' ? null : cap.tokens;
  return nanos === null && tokens === null ? undefined : { ...cap, nanos, tokens };
}

/** No error policy, loop or agent gets to see one of these: the whole run stops, so that it can go on later. */
export class CapRefusal extends MillraceError {
  constructor(
    readonly cap: Cap,
    code: 'CAP_REACHED' | 'CAP_NEEDS_PRICE',
    message: string,
    retryAfterMs?: number,
  ) {
    super(code, message, { retryAfterMs });
  }
}

const TITLES: Record<CapKind, string> = {
  workspace: "The workspace's monthly cap",
  workflow: "The workflow's monthly cap",
  key: "The API key's monthly cap",
  channel: "The channel's daily cap",
  offered: "The operator's monthly cap on offered models",
};

const dollars = (nanos: number) => `$${(nanos / NANOS_PER_DOLLAR).toLocaleString('en', { maximumFractionDigits: 6 })}`;
const count = (tokens: number) => tokens.toLocaleString('en');
const joined = (...parts: (string | false)[]) => parts.filter(Boolean).join(' and ');

/** In the units that the cap limits. */
export const describeAmount = (cap: Cap, { nanos, tokens }: { nanos: number; tokens: number }) =>
  joined(cap.nanos !== null && dollars(nanos), cap.tokens !== null && `${count(tokens)} tokens`);

export const describeUse = (cap: Cap, used: { nanos: number; tokens: number }) =>
  joined(
    cap.nanos !== null && `${dollars(used.nanos)} of ${dollars(cap.nanos)}`,
    cap.tokens !== null && `${count(used.tokens)} of ${count(cap.tokens)} tokens`,
  );

export const remedyFor = ({ kind }: Cap) =>
  `${kind === 'offered' ? 'Ask the operator to raise it' : 'Raise it under Usage'}, and stopped runs can go on from there.`;

export function capReached(cap: Cap, how: string, retryAfterMs?: number): CapRefusal {
  return new CapRefusal(cap, 'CAP_REACHED', `${TITLES[cap.kind]} ${how}. ${remedyFor(cap)}`, retryAfterMs);
}

function needsPrice(cap: Cap): CapRefusal {
  const message = `${TITLES[cap.kind]} is in dollars, and this model's price is unknown. Set Price on its AI Model node, or give the cap a limit in tokens too.`;
  return new CapRefusal(cap, 'CAP_NEEDS_PRICE', message);
}
