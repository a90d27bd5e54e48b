import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { type Outbound, readBody } from '@/lib/platform/outbound';
import { chat } from './chat';
import { type Access, accessOf, bearer, type Choice, type Endpoint } from './endpoint';
import { explain, unwrap } from './failure';
import type { Offer } from './offered';
import { NO_KEY } from './providers';
import { withOpenAi, withSdk } from './providers/sdk';
import { send } from './providers/transport';
import { embed } from './retrieval/embed';
import { type Caller, unwatched } from './types';

const LIST_TIMEOUT_SECONDS = 15;
const TRY_TIMEOUT_SECONDS = 60;
const tags = z.object({ models: z.array(z.object({ name: z.string() })) });

const ids = ({ data }: { data: { id: string }[] }) => data.map(({ id }) => id);

async function namesAt(access: Access, outbound: Outbound): Promise<string[]> {
  const { provider, baseUrl, apiKey = NO_KEY } = access;
  if (provider === 'ollama' || provider === 'ollama-cloud') {
    const { body } = await send(outbound, access, { url: `${baseUrl}/api/tags`, headers: bearer(access) });
    return tags.parse(JSON.parse(String(await readBody(body)))).models.map(({ name }) => name);
  }
  if (provider === 'anthropic') {
    const { Anthropic } = await import('@anthropic-ai/sdk');
    const headers = { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' };
    return withSdk(outbound, access, headers, async (options) =>
      ids(await new Anthropic(options).models.list({ limit: 1000 })),
    );
  }
  return withOpenAi(outbound, access, async (client) => ids(await client.models.list()));
}

/** The names that the provider offers to this key, sorted. */
export async function listModels(endpoint: Omit<Endpoint, 'model'>, caller: Caller): Promise<string[]> {
  const access = accessOf({ ...endpoint, timeoutSeconds: LIST_TIMEOUT_SECONDS });
  try {
    return (await namesAt(access, caller.outbound)).sort();
  } catch (error) {
    throw explain(unwrap(error), 'The list of models', access, (text) => caller.mask(text));
  }
}

/** Proves the address, the key and the model's name with a call of a few tokens, which passes the caller's meter. */
export async function testModel(endpoint: Choice, caller: Caller): Promise<{ milliseconds: number }> {
  const began = performance.now();
  const messages = [{ role: 'user' as const, content: [{ type: 'text' as const, text: 'Say OK.' }] }];
  await chat({ ...endpoint, models: [], maxTokens: 16 }, { messages }, {}, caller).catch((error: unknown) => {
    // A model that is still thinking at the cap has answered all the same.
    if (!(error instanceof MillraceError && error.code === 'EMPTY_REPLY')) throw error;
  });
  return { milliseconds: Math.round(performance.now() - began) };
}

/** The same for the operator, who hears what the provider says. No meter sees it. */
export async function tryEndpoint({ kind, endpoint, outbound }: Offer): Promise<{ milliseconds: number }> {
  const caller: Caller = {
    ...unwatched(),
    outbound,
    offers: { find: () => Promise.reject(new TypeError('An offer has a provider of its own.')) },
    meter: { reserve: async ({ outputTokens }) => ({ outputTokens, settle() {} }) },
    mask: String,
  };
  const brief = { ...endpoint, timeoutSeconds: TRY_TIMEOUT_SECONDS };
  if (kind === 'chat') return testModel(brief, caller);
  const began = performance.now();
  await embed(brief, { texts: ['OK'], name: () => 'one word', take() {} }, {}, caller);
  return { milliseconds: Math.round(performance.now() - began) };
}
