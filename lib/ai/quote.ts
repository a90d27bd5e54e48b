import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { accessOf, type Choice, isOwn } from './endpoint';
import type { Offers } from './offered';
import { isFree, listedTariff } from './prices';

/** Small enough to stay in a model's first tier of prices. */
const SAMPLE = 10_000;

/** What the table of prices asks for a million plain tokens, or null if it does not price this model by the token. */
export async function quote(endpoint: Choice, offers: Offers) {
  if (!isOwn(endpoint)) return (await offers.find(endpoint.model)).endpoint.price;
  const access = accessOf(endpoint);
  const tariff = await listedTariff(access, endpoint.model);
  if (!tariff) return null;
  const perRequest = tariff.costNanos({ input: 0, output: 0 });
  const perMillion = (input: number, output: number) =>
    ((tariff.costNanos({ input, output }) - perRequest) * (1e6 / SAMPLE)) / NANOS_PER_DOLLAR;
  const price = { inputUsdPerMillion: perMillion(SAMPLE, 0), outputUsdPerMillion: perMillion(0, SAMPLE) };
  return price.inputUsdPerMillion + price.outputUsdPerMillion > 0 || isFree(access, endpoint.model) ? price : null;
}
