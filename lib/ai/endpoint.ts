import { MillraceError } from '@/lib/errors';
import { OLLAMA_ADDRESS } from '@/lib/platform/outbound';

export const PROVIDERS = ['ollama', 'ollama-cloud', 'openai', 'anthropic', 'generic-url'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** In place of a provider: the model is one that the operator offers. */
export const OFFERED = 'offered';

export interface Price {
  inputUsdPerMillion?: number;
  outputUsdPerMillion?: number;
  usdPerImage?: number;
  usdPerMinute?: number;
  usdPerMillionCharacters?: number;
}

/** One model at one provider. */
export interface Endpoint {
  provider: Provider;
  model: string;
  baseUrl?: string;
  apiKey?: string;
  temperature?: number;
  maxTokens?: number;
  price?: Price;
  timeoutSeconds?: number;
}

/** A model as a workspace chooses it. */
export type Choice = Omit<Endpoint, 'provider'> & { provider: Provider | typeof OFFERED };

export const isOwn = (choice: Choice): choice is Endpoint => choice.provider !== OFFERED;

export interface ModelConfig extends Choice {
  /** A name stands for the same endpoint with another model. A whole endpoint inherits nothing, least of all the key. */
  models?: (string | Choice)[];
}

/** What it takes to talk to a provider, whatever the model. */
export interface Access {
  provider: Provider;
  /** With no slash at its end. */
  baseUrl: string;
  apiKey: string | undefined;
  timeoutMs: number;
}

const DEFAULT_TIMEOUT_SECONDS = 300;

/** `surplus` is what people paste after the base, and the provider's own paths begin with. */
const ADDRESSES: Record<Provider, { usual?: string; surplus: RegExp }> = {
  ollama: { usual: OLLAMA_ADDRESS, surplus: /\/(api(\/chat)?|v1)$/ },
  'ollama-cloud': { usual: 'https://ollama.com', surplus: /\/(api(\/chat)?|v1)$/ },
  openai: { usual: 'https://api.openai.com/v1', surplus: /\/responses$/ },
  anthropic: { usual: 'https://api.anthropic.com', surplus: /\/v1(\/messages)?$/ },
  'generic-url': { surplus: /\/chat\/completions$/ },
};

export function accessOf({ provider, baseUrl, apiKey, timeoutSeconds }: Omit<Endpoint, 'model'>): Access {
  const { usual, surplus } = ADDRESSES[provider];
  const address = baseUrl?.trim() || usual || '';
  if (!/^https?:\/\/[^?#]+$/i.test(address) || !URL.canParse(address)) {
    const message = `The Base URL of the AI Model node must start with http:// or https://, and have no ? or #.`;
    throw new MillraceError('INVALID_URL', message);
  }
  return {
    provider,
    baseUrl: address.replace(/\/$/, '').replace(surplus, ''),
    apiKey: apiKey?.trim() || undefined,
    timeoutMs: (timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
  };
}

export function chainOf(config: ModelConfig): Choice[] {
  // A price is that of one model. On a dearer fallback it would let a run pass its budget.
  const named = (model: string) => (model === config.model ? config : { ...config, model, price: undefined });
  const fallbacks = config.models?.map((entry) => (typeof entry === 'string' ? named(entry) : entry));
  return [config, ...(fallbacks ?? [])];
}

export function bearer({ apiKey }: Access): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}
