import type { Budget, Charge, Operation } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { fieldOf } from '@/lib/json';
import { readBody } from '@/lib/platform/outbound';
import { accessOf, bearer, type Endpoint } from '../endpoint';
import { costNothing, explain, ModelFailure, Refusal } from '../failure';
import { isCount, LIKELY_BYTES_PER_TOKEN } from '../metered';
import { flatTariff, listedTariff } from '../prices';
import { send } from '../providers/transport';
import type { Caller } from '../types';

/** The markers that a model puts around each text. */
export const FRAMING_TOKENS = 8;
const TOO_MUCH = [400, 413, 422];

/** A request that reads text and writes none: for embeddings, or for a ranking. */
export interface ReadingCall<Result> {
  operation: Operation;
  path: string;
  body: object;
  /** No tokenizer makes more tokens than there are bytes. */
  mostTokens: number;
  /** Throws if the answer is not what was asked for. */
  read(answer: unknown): Result;
}

/** A refusal that a smaller request might not meet. */
export class Unacceptable extends ModelFailure {}

function countedTokens(answer: unknown): number | undefined {
  const usage = fieldOf(answer, 'usage');
  return [fieldOf(answer, 'prompt_eval_count'), fieldOf(usage, 'prompt_tokens'), fieldOf(usage, 'total_tokens')]
    .filter(isCount)
    .find((count) => count > 0);
}

/** One request, from its reservation to its settlement. */
export async function readingCall<Result>(
  endpoint: Endpoint,
  { operation, path, body, mostTokens, read }: ReadingCall<Result>,
  budget: Budget,
  caller: Caller,
): Promise<Result | ModelFailure> {
  const { provider, model } = endpoint;
  if (provider === 'anthropic') {
    const message = `Model "${model}": Anthropic has no endpoint for embeddings or reranking. Wire in a model of another provider.`;
    throw new MillraceError('MODEL_ERROR', message);
  }
  const access = accessOf(endpoint);
  const tariff = flatTariff(endpoint.price) ?? (await listedTariff(access, model));
  const chargeFor = (input: number): Charge => ({
    inputTokens: input,
    outputTokens: 0,
    costNanos: tariff?.costNanos({ input, output: 0 }) ?? null,
  });
  const price = tariff && { ...tariff.ceiling(mostTokens), outputTokenNanos: 0 };
  const estimate = chargeFor(Math.ceil(mostTokens / LIKELY_BYTES_PER_TOKEN));
  const bound = { provider, model, operation, inputTokens: mostTokens, outputTokens: 0, capped: true, price, estimate };
  const reservation = await caller.meter.reserve(bound, budget);

  let outcome: Charge | 'refused' | 'lost' = 'refused';
  let failed = false;
  try {
    caller.signal.throwIfAborted();
    outcome = 'lost';
    const response = await send(caller.outbound, access, {
      // People paste the endpoint's whole address as its base.
      url: access.baseUrl.endsWith(path) ? access.baseUrl : access.baseUrl + path,
      method: 'POST',
      headers: { 'content-type': 'application/json', ...bearer(access) },
      body: JSON.stringify({ model, ...body }),
      signal: caller.signal,
    });
    const answer: unknown = JSON.parse(String(await readBody(response.body)));
    // OpenRouter reports a model's failure in a 200.
    if (fieldOf(answer, 'error')) throw fieldOf(answer, 'error');
    const tokens = countedTokens(answer);
    if (tokens) outcome = chargeFor(tokens);
    return read(answer);
  } catch (error) {
    caller.signal.throwIfAborted();
    failed = true;
    if (costNothing(error)) outcome = 'refused';
    const failure = explain(error, `Model "${model}"`, access, (text) => caller.mask(text));
    const unacceptable = error instanceof Refusal && TOO_MUCH.includes(error.status);
    if (!unacceptable) return failure;
    return Object.assign(new Unacceptable(false, failure.code, failure.message), { status: error.status });
  } finally {
    reservation.settle(outcome, failed);
  }
}
