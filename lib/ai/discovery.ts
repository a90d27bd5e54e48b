import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { guardedFetch, type Outbound, readBody } from '@/lib/platform/outbound';
import { chat } from './chat';
import { type Access, accessOf, bearer, type Endpoint } from './endpoint';
import { explain, Refusal, unwrap } from './failure';
import { NO_KEY } from './providers';
import { send } from './providers/transport';
import type { Caller } from './types';

const LIST_TIMEOUT_SECONDS = 15;
const tags = z.object({ models: z.array(z.object({ name: z.string() })) });

/** The SDKs add headers from the operator's environment, and a tenant chooses the host. So only these are sent. */
function fetchWith(outbound: Outbound, { timeoutMs }: Access, headers: Record<string, string>): typeof fetch {
  const guarded = guardedFetch(outbound, { timeoutMs, modelCall: true });
  return async (url, init) => {
    const response = await guarded(url, { ...init, headers });
    if (!response.ok) throw new Refusal(response.status, await response.text());
    return response;
  };
}

async function namesAt(access: Access, outbound: Outbound): Promise<string[]> {
  const { provider, baseUrl: baseURL, apiKey = NO_KEY } = access;
  if (provider === 'ollama' || provider === 'ollama-cloud') {
    const { body } = await send(outbound, access, { url: `${baseURL}/api/tags`, headers: bearer(access) });
    return tags.parse(JSON.parse(String(await readBody(body)))).models.map(({ name }) => name);
  }
  const client = { baseURL, apiKey, maxRetries: 0 };
  if (provider === 'anthropic') {
    const { Anthropic } = await import('@anthropic-ai/sdk');
    const fetch = fetchWith(outbound, access, { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' });
    const { data } = await new Anthropic({ ...client, fetch }).models.list({ limit: 1000 });
    return data.map(({ id }) => id);
  }
  const { OpenAI } = await import('openai');
  const { data } = await new OpenAI({ ...client, fetch: fetchWith(outbound, access, bearer(access)) }).models.list();
  return data.map(({ id }) => id);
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
export async function testModel(endpoint: Endpoint, caller: Caller): Promise<{ milliseconds: number }> {
  const began = performance.now();
  const messages = [{ role: 'user' as const, content: [{ type: 'text' as const, text: 'Say OK.' }] }];
  await chat({ ...endpoint, models: [], maxTokens: 16 }, { messages }, {}, caller).catch((error: unknown) => {
    // A model that is still thinking at the cap has answered all the same.
    if (!(error instanceof MillraceError && error.code === 'EMPTY_REPLY')) throw error;
  });
  return { milliseconds: Math.round(performance.now() - began) };
}
