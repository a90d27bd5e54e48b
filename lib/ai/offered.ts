// Models on the operator's keys. A workspace names one, and everything else about the call is the operator's.
import { MillraceError } from '@/lib/errors';
import type { Outbound } from '@/lib/platform/outbound';
import { type Choice, type Endpoint, OFFERED } from './endpoint';
import { ModelFailure } from './failure';
import type { Caller } from './types';

export const OFFER_KINDS = ['chat', 'embeddings'] as const;

/** What a call wants of a model. */
export type Use = (typeof OFFER_KINDS)[number] | 'reranking' | 'media';

export interface Offer {
  name: string;
  kind: (typeof OFFER_KINDS)[number];
  endpoint: Endpoint & { price: { inputUsdPerMillion: number; outputUsdPerMillion: number } };
  /** Reaches its address, which the workspace's own guard may not. */
  outbound: Outbound;
  /** Tells the operator what the provider said. */
  report(failure: string): void;
}

/** The offers to one workspace. */
export interface Offers {
  /** Fails with MODEL_NOT_OFFERED. */
  find(name: string): Promise<Offer>;
}

const USES: Record<Use, string> = {
  chat: 'chat',
  embeddings: 'embeddings',
  reranking: 'a rerank endpoint',
  media: 'speech, transcripts or drawing',
};

function reasonFor({ code, transient, status }: ModelFailure): string {
  if (code === 'TIMEOUT') return 'did not answer in time.';
  if (code === 'PROMPT_TOO_LONG') return 'cannot read a prompt this long. Send less.';
  if (transient) return 'is busy or cannot be reached. Try again later.';
  if (status === 400 || status === 413 || status === 422)
    return `refused this request (${status}). The operator's log says why.`;
  return 'is not working. Tell the operator, whose log says why.';
}

/** A provider's words may quote its address, an account or part of a key, so none of them are passed on. */
function conceal(failure: ModelFailure, { name, report }: Offer): ModelFailure {
  report(failure.message);
  const Kind = failure.constructor as typeof ModelFailure;
  const code = ['TIMEOUT', 'PROMPT_TOO_LONG'].includes(failure.code) ? failure.code : 'MODEL_ERROR';
  const { fallsBack, transient, retryAfterMs } = failure;
  return new Kind(fallsBack, code, `The offered model "${name}" ${reasonFor(failure)}`, { transient, retryAfterMs });
}

function onOperatorsKey(caller: Caller, { name, outbound }: Offer): Caller {
  const { meter } = caller;
  return {
    outbound,
    meter: {
      reserve: (bound, budget) => meter.reserve({ ...bound, provider: OFFERED, model: name, offered: true }, budget),
    },
    offers: caller.offers,
    signal: caller.signal,
    listening: caller.listening,
    stream: (channel, text) => caller.stream(channel, text),
    note: (details) => caller.note(details),
    mask: (text) => caller.mask(text),
  };
}

export async function callOffered<Result>(
  { model, temperature, maxTokens }: Choice,
  use: Use,
  caller: Caller,
  call: (endpoint: Endpoint, caller: Caller) => Promise<Result | ModelFailure>,
): Promise<Result | ModelFailure> {
  const offer = await caller.offers.find(model);
  // Its price is for its own kind of call.
  if (offer.kind !== use) {
    const message = `The offered model "${model}" is for ${offer.kind}, and this step needs one for ${USES[use]}.`;
    throw new MillraceError('MODEL_NOT_OFFERED', message);
  }
  // A time limit is not taken either: a call that is cut short is charged an estimate, whatever it cost.
  const most = offer.endpoint.maxTokens;
  const endpoint = { ...offer.endpoint, temperature, maxTokens: most && Math.min(most, maxTokens ?? most) };
  const outcome = await call(endpoint, onOperatorsKey(caller, offer));
  return outcome instanceof ModelFailure ? conceal(outcome, offer) : outcome;
}
