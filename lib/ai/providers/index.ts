import type { LanguageModelV4 } from '@ai-sdk/provider';
import { LRUCache } from 'lru-cache';
import type { Outbound } from '@/lib/platform/outbound';
import { type Access, accessOf, type Endpoint } from '../endpoint';
import { listedTariff, type Tariff } from '../prices';
import { providerFetch } from './transport';

/** One model, ready to be called. */
export interface Connection {
  access: Access;
  /** `addedTokens` bounds the text of its own that the server puts around a prompt, where the server can tell. */
  model: LanguageModelV4 & { addedTokens?(signal: AbortSignal): Promise<number> };
  tariff: Tariff | null;
  /** The options that it has turned down, which later calls leave out. */
  refuses: Set<string>;
}

/** Given no key, the SDKs would send the operator's own from the environment. */
export const NO_KEY = 'none';

async function load(outbound: Outbound, access: Access, model: string): Promise<LanguageModelV4> {
  const { provider, baseUrl, apiKey = NO_KEY } = access;
  switch (provider) {
    case 'ollama':
    case 'ollama-cloud': {
      const { OllamaModel } = await import('./ollama');
      return new OllamaModel(outbound, access, model);
    }
    case 'openai': {
      const { createOpenAI } = await import('@ai-sdk/openai');
      return createOpenAI({ baseURL: baseUrl, apiKey, fetch: providerFetch(outbound, access) }).responses(model);
    }
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      return createAnthropic({ baseURL: `${baseUrl}/v1`, apiKey, fetch: providerFetch(outbound, access) })(model);
    }
    case 'generic-url': {
      const { compatibleModel } = await import('./compatible');
      return compatibleModel(outbound, access, model);
    }
  }
}

/** Also how stale a price that changes with the hour can be. */
const KEPT_MS = 5 * 60_000;
const caches = new WeakMap<Outbound, LRUCache<string, Connection>>();

export async function connect(outbound: Outbound, endpoint: Endpoint): Promise<Connection> {
  const cache = caches.get(outbound) ?? new LRUCache<string, Connection>({ max: 100, ttl: KEPT_MS });
  caches.set(outbound, cache);
  const { provider, baseUrl, apiKey, model: name, timeoutSeconds } = endpoint;
  const key = JSON.stringify([provider, baseUrl, apiKey, name, timeoutSeconds]);
  const known = cache.get(key);
  if (known) return known;

  const access = accessOf(endpoint);
  const [model, tariff] = await Promise.all([load(outbound, access, name), listedTariff(access, name)]);
  const connection = { access, model, tariff, refuses: new Set<string>() };
  cache.set(key, connection);
  return connection;
}
