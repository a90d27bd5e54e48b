import type { ModelPrice, Usage } from '@pydantic/genai-prices';
import { type Bound, NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Access, Price } from './endpoint';

/** Each total includes its cached or reasoning tokens. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface Tariff {
  /** The highest rates that a call with up to this many input tokens can meet. */
  ceiling(inputTokens: number): NonNullable<Bound['price']>;
  costNanos(tokens: Tokens): number;
}

const perToken = (usdPerMillion: number) => usdPerMillion * (NANOS_PER_DOLLAR / 1e6);

/** Null unless both token rates are given. */
export function flatTariff({ inputUsdPerMillion, outputUsdPerMillion }: Price = {}): Tariff | null {
  if (inputUsdPerMillion === undefined || outputUsdPerMillion === undefined) return null;
  const [inputTokenNanos, outputTokenNanos] = [perToken(inputUsdPerMillion), perToken(outputUsdPerMillion)];
  return {
    ceiling: () => ({ fixedNanos: 0, inputTokenNanos, outputTokenNanos }),
    costNanos: ({ input, output }) => Math.round(input * inputTokenNanos + output * outputTokenNanos),
  };
}

function highest(rates: ModelPrice[string][], inputTokens: number): number {
  const reachable = rates.flatMap((rate = 0) =>
    typeof rate === 'number'
      ? rate
      : [rate.base, ...rate.tiers.filter(({ start }) => start <= inputTokens).map(({ price }) => price)],
  );
  return Math.max(...reachable);
}

/** A local Ollama is, but for the models that it passes on to the cloud. */
export function isFree({ provider, baseUrl }: Access, model: string): boolean {
  return provider === 'ollama' && !/[:-]cloud$/.test(model) && new URL(baseUrl).host !== 'ollama.com';
}

/** The model's entry in the table inside the package, if it has one. Nothing is fetched. */
export async function listingOf({ provider, baseUrl }: Access, model: string) {
  if (provider === 'ollama' || provider === 'ollama-cloud') return null;
  // The table is large, and every provider in it is served over TLS.
  if (provider === 'generic-url' && !baseUrl.startsWith('https:')) return null;
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const seller = findProvider(provider === 'generic-url' ? { providerApiUrl: baseUrl } : { providerId: provider });
  // Some prices change with the hour. One moment serves both the reservation and the charge.
  const timestamp = new Date();
  const listed = seller && calcPrice({}, model, { providerId: seller.id, timestamp });
  if (!listed) return null;

  const options = {
    provider: { ...listed.provider, models: [{ ...listed.model, match: { contains: '' } }] },
    timestamp,
  };
  return {
    rates: listed.model_price,
    contextTokens: listed.model.context_window,
    costNanos: (usage: Usage) =>
      Math.round((calcPrice(usage, model, options) ?? listed).total_price * NANOS_PER_DOLLAR),
  };
}

/** Null when the price is unknown. */
export async function listedTariff(access: Access, model: string): Promise<Tariff | null> {
  if (isFree(access, model)) return flatTariff({ inputUsdPerMillion: 0, outputUsdPerMillion: 0 });
  const listing = await listingOf(access, model);
  if (!listing) return null;
  const { rates } = listing;
  return {
    ceiling: (tokens) => ({
      fixedNanos: (highest([rates.requests_kcount], tokens) / 1000) * NANOS_PER_DOLLAR,
      inputTokenNanos: perToken(highest([rates.input_mtok, rates.cache_read_mtok, rates.cache_write_mtok], tokens)),
      outputTokenNanos: perToken(highest([rates.output_mtok], tokens)),
    }),
    costNanos({ input, output, cacheRead = 0, cacheWrite = 0 }) {
      const usage = {
        // The library refuses counts that contradict each other.
        input_tokens: Math.max(input, cacheRead + cacheWrite),
        output_tokens: output,
        cache_read_tokens: cacheRead,
        cache_write_tokens: cacheWrite,
      };
      return listing.costNanos(usage);
    },
  };
}
