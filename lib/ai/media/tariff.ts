import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Access, Endpoint } from '../endpoint';
import { flatTariff, isFree, listingOf, type Tokens } from '../prices';

/** What a call is measured in, beside tokens. */
export type Unit = 'seconds' | 'characters' | 'images';

export interface MediaTokens extends Tokens {
  /** How many of the input are sound. All, unless the provider says. */
  inputAudio?: number;
}

export interface MediaTariff {
  by: 'units' | 'tokens';
  /** Never falls as either grows, so the cost of an upper bound is an upper bound. */
  costNanos(units: number, tokens: MediaTokens): number;
}

const OVERRIDES = {
  seconds: ['usdPerMinute', 60],
  characters: ['usdPerMillionCharacters', 1e6],
  images: ['usdPerImage', 1],
} as const;

function listedUsage(unit: Unit, units: number, { input, output, inputAudio = input }: MediaTokens) {
  const tokens = { input_tokens: input, output_tokens: output };
  if (unit === 'images') return { ...tokens, output_image_tokens: output };
  if (unit === 'characters') return { ...tokens, output_audio_tokens: output };
  const sound = { audio_seconds: units, input_audio_seconds: units };
  return { ...tokens, ...sound, input_audio_tokens: Math.min(inputAudio, input) };
}

/** Null when the price is unknown. */
export async function mediaTariff({ price, model }: Endpoint, access: Access, unit: Unit): Promise<MediaTariff | null> {
  const [name, per] = OVERRIDES[unit];
  const usd = price?.[name];
  if (usd !== undefined)
    return { by: 'units', costNanos: (units) => Math.round((units / per) * usd * NANOS_PER_DOLLAR) };
  const flat = flatTariff(price);
  if (flat) return { by: 'tokens', costNanos: (_, tokens) => flat.costNanos(tokens) };
  if (isFree(access, model)) return { by: 'units', costNanos: () => 0 };

  const listing = await listingOf(access, model);
  if (!listing) return null;
  const costNanos: MediaTariff['costNanos'] = (units, tokens) => listing.costNanos(listedUsage(unit, units, tokens));
  if (costNanos(0, { input: 1e6, output: 1e6 }) > 0) return { by: 'tokens', costNanos };
  // An entry whose rates are for something else would make the call look free.
  return costNanos(3600, { input: 0, output: 0 }) > 0 ? { by: 'units', costNanos } : null;
}
