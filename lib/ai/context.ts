import { accessOf, type Endpoint } from './endpoint';
import { listingOf } from './prices';

/** Taken for a model that is not in the table of prices. */
const USUAL_CONTEXT = 8192;

/** How many tokens a model can read. */
export async function contextOf(endpoint: Endpoint): Promise<number> {
  return (await listingOf(accessOf(endpoint), endpoint.model))?.contextTokens ?? USUAL_CONTEXT;
}
