import { accessOf, type Choice, isOwn } from './endpoint';
import type { Offers } from './offered';
import { listingOf } from './prices';

/** Taken for a model that is not in the table of prices. */
const USUAL_CONTEXT = 8192;

/** How many tokens a model can read. */
export async function contextOf(choice: Choice, offers: Offers): Promise<number> {
  const endpoint = isOwn(choice) ? choice : (await offers.find(choice.model)).endpoint;
  return (await listingOf(accessOf(endpoint), endpoint.model))?.contextTokens ?? USUAL_CONTEXT;
}
