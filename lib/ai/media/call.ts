import type { OpenAI } from 'openai';
import type { Budget, Charge } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { fieldOf } from '@/lib/json';
import type { Outbound } from '@/lib/platform/outbound';
import { firstAnswer } from '../chain';
import { type Access, accessOf, type Endpoint, type ModelConfig } from '../endpoint';
import { costNothing, explain, unwrap } from '../failure';
import { isCount } from '../metered';
import { withOpenAi } from '../providers/sdk';
import type { Caller, Emit } from '../types';
import { type MediaTokens, mediaTariff, type Unit } from './tariff';

interface Size {
  units: number;
  tokens: MediaTokens;
}

/** A request for speech, a transcript or a picture. */
export interface MediaCall<Result> {
  unit: Unit;
  /** These endpoints take no output cap, so all of this must fit the budget. */
  atMost: Size;
  /** Stands in for the provider's count. */
  likely: Size;
  /** `units` is what was certainly used, if that is known. `usage` is the provider's own, as it came. */
  send(
    client: OpenAI,
    endpoint: Endpoint,
    emit: Emit | undefined,
  ): Promise<{ result: Result; units: number | undefined; usage: unknown }>;
}

const NO_TOKENS = { input: 0, output: 0 };

function compatibleAccess(endpoint: Endpoint): Access {
  const access = accessOf(endpoint);
  if (access.provider === 'anthropic') {
    const message = `Model "${endpoint.model}": Anthropic has no endpoint for speech, transcripts or drawing. Wire in a model whose provider is openai or generic-url.`;
    throw new MillraceError('MODEL_ERROR', message);
  }
  return access.provider.startsWith('ollama') ? { ...access, baseUrl: `${access.baseUrl}/v1` } : access;
}

function countedTokens(usage: unknown): MediaTokens | undefined {
  const [input, output] = [fieldOf(usage, 'input_tokens'), fieldOf(usage, 'output_tokens')];
  if (!isCount(input) || !isCount(output) || input + output === 0) return undefined;
  const audio = fieldOf(fieldOf(usage, 'input_token_details'), 'audio_tokens');
  return { input, output, inputAudio: isCount(audio) ? audio : undefined };
}

/** Makes the call within the budget, of the first model of the chain that answers. */
export function callMedia<Result>(config: ModelConfig, call: MediaCall<Result>, budget: Budget, caller: Caller) {
  return firstAnswer<Result>(config, 'media', caller, async (endpoint, caller, emit) => {
    const { provider, model } = endpoint;
    const access = compatibleAccess(endpoint);
    const tariff = await mediaTariff(endpoint, access, call.unit);
    const chargeFor = ({ units, tokens }: Size): Charge => ({
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      costNanos: tariff?.costNanos(units, tokens) ?? null,
    });
    const most = chargeFor(call.atMost);
    const reservation = await caller.meter.reserve(
      {
        provider,
        model,
        operation: 'generate_content',
        inputTokens: most.inputTokens + most.outputTokens,
        outputTokens: 0,
        capped: true,
        price: most.costNanos === null ? null : { fixedNanos: most.costNanos, inputTokenNanos: 0, outputTokenNanos: 0 },
        estimate: chargeFor(call.likely),
      },
      budget,
    );

    let outcome: Charge | 'refused' | 'lost' = 'refused';
    let failed = false;
    const outbound: Outbound = {
      ...caller.outbound,
      request(request) {
        outcome = 'lost';
        return caller.outbound.request(request);
      },
    };
    try {
      const { result, units, usage } = await withOpenAi(outbound, access, (client) =>
        call.send(client, endpoint, emit),
      );
      const tokens = countedTokens(usage);
      if (tariff?.by === 'units' ? units !== undefined : tokens) {
        outcome = chargeFor({ units: units ?? call.likely.units, tokens: tokens ?? NO_TOKENS });
      }
      caller.note({ model });
      return result;
    } catch (thrown) {
      caller.signal.throwIfAborted();
      failed = true;
      const error = unwrap(thrown);
      if (costNothing(error)) outcome = 'refused';
      return explain(error, `Model "${model}"`, access, (text) => caller.mask(text));
    } finally {
      reservation.settle(outcome, failed);
    }
  });
}
