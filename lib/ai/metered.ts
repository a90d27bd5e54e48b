import type { LanguageModelV4GenerateResult, LanguageModelV4Usage } from '@ai-sdk/provider';
import { type Budget, type Charge, NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import type { Endpoint } from './endpoint';
import { costNothing, unwrap } from './failure';
import type { CallOptions } from './options';
import { flatTariff, type Tariff, type Tokens } from './prices';
import type { Connection } from './providers';
import { departuresUnder } from './providers/transport';
import { inputSize } from './size';
import { gather } from './stream';
import { ThinkHabit } from './think-habits';
import type { Caller, Emit, Usage } from './types';

/** The first limit on a reply under a budget or a cap, when the model has none of its own. Every chat model accepts this much. */
const DEFAULT_CAP = 4096;
/** Servers differ by a few tokens in what they count towards a limit. */
const NEARLY_ALL = 0.95;
const LIKELY_OUTPUT_TOKENS = 256;
export const LIKELY_BYTES_PER_TOKEN = 4;
const LEAST_OPENAI_CAP = 16;

export interface Call {
  endpoint: Endpoint;
  connection: Connection;
  options: CallOptions;
  /** Given, the call is streamed. */
  stream: Emit | undefined;
  /** Takes the place of the default limit on the reply. With less than `least` left, the call is not made. */
  room?: { least: number; most: number };
}

export interface Answer {
  result: LanguageModelV4GenerateResult;
  usage: Usage;
  /** The budget left less room for the reply than was wanted. */
  squeezed: boolean;
  /** The limit that cut the reply off, if nobody chose it. */
  cutAt?: number;
}

export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;

function counted({ inputTokens, outputTokens, raw }: LanguageModelV4Usage): Tokens | undefined {
  const { total: input, cacheRead, cacheWrite } = inputTokens;
  // No prompt is empty, so a zero is a server that does not count.
  if (!isCount(input) || input === 0 || !isCount(outputTokens.total)) return undefined;
  // Some compatible servers count reasoning in the total alone.
  const output = Math.max(outputTokens.total, isCount(raw?.total_tokens) ? raw.total_tokens - input : 0);
  return { input, output, cacheRead, cacheWrite };
}

function chargeFor(tokens: Tokens, tariff: Tariff | null): Charge {
  return { inputTokens: tokens.input, outputTokens: tokens.output, costNanos: tariff?.costNanos(tokens) ?? null };
}

function usageOf({ inputTokens, outputTokens, costNanos }: Charge): Usage {
  const costUsd = costNanos === null ? null : costNanos / NANOS_PER_DOLLAR;
  return { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens, costUsd };
}

export function noRoomToReply(): MillraceError {
  return new MillraceError('BUDGET_EXCEEDED', 'What is left of the budget is too little for a reply. Raise it.');
}

/** One request to a provider, from its reservation to its settlement. Only the meter's own errors are thrown. */
export async function meteredCall(call: Call, budget: Budget, caller: Caller): Promise<Answer | { error: unknown }> {
  const { endpoint, connection, stream, room } = call;
  const { provider, model, maxTokens, price } = endpoint;
  const tariff = flatTariff(price) ?? connection.tariff;
  let added: number;
  try {
    added = (await connection.model.addedTokens?.(caller.signal)) ?? 0;
  } catch (error) {
    return { error };
  }
  const size = inputSize(call.options, model, added);
  const wanted = maxTokens ?? room?.most ?? DEFAULT_CAP;
  const estimate = chargeFor({ input: size.likely, output: Math.min(wanted, LIKELY_OUTPUT_TOKENS) }, tariff);
  const reservation = await caller.meter.reserve(
    {
      provider,
      model,
      inputTokens: size.atMost,
      outputTokens: wanted,
      capped: maxTokens !== undefined,
      price: tariff?.ceiling(size.atMost) ?? null,
      estimate,
    },
    budget,
  );

  const cap = reservation.outputTokens;
  const squeezed = cap !== undefined && cap < wanted;
  const departed = departuresUnder(caller.signal);
  let outcome: Charge | 'refused' | 'lost' = 'lost';
  let failed = false;
  let guess: Charge | undefined;
  let streamedBytes = 0;
  const emit: Emit = (channel, text) => {
    streamedBytes += Buffer.byteLength(text);
    stream?.(channel, text);
  };
  let answer: Answer;
  try {
    if (squeezed && cap < (room?.least ?? (provider === 'openai' ? LEAST_OPENAI_CAP : 1))) throw noRoomToReply();
    const options = { maxOutputTokens: cap, abortSignal: caller.signal, ...call.options };
    const habit = new ThinkHabit(caller.outbound, endpoint);
    const replying = stream
      ? gather(connection.model, options, emit, habit.beginsReasoning)
      : connection.model.doGenerate(options);
    const result = habit.read(await replying, options.responseFormat?.type === 'json');
    const tokens = counted(result.usage);
    if (tokens) outcome = chargeFor(tokens, tariff);
    answer = { result, usage: usageOf(outcome === 'lost' ? estimate : outcome), squeezed };
  } catch (thrown) {
    failed = !caller.signal.aborted;
    const error = unwrap(thrown);
    const unsent = departuresUnder(caller.signal) === departed;
    if (unsent || (!caller.signal.aborted && costNothing(error))) outcome = 'refused';
    // Otherwise a long reply that is cancelled at its last word would cost as little as a short one.
    const output = Math.min(Math.ceil(streamedBytes / LIKELY_BYTES_PER_TOKEN), cap ?? Number.POSITIVE_INFINITY);
    if (output > estimate.outputTokens) guess = chargeFor({ input: size.likely, output }, tariff);
    return { error };
  } finally {
    reservation.settle(outcome, failed, guess);
  }
  // A reply that ends short of the limit has met one of the model's own.
  const isCut =
    answer.result.finishReason.unified === 'length' &&
    (outcome === 'lost' || answer.usage.outputTokens >= NEARLY_ALL * wanted);
  if (isCut && cap !== undefined && maxTokens === undefined && !squeezed) answer.cutAt = cap;
  return answer;
}
