import type { JsonObject } from '@/lib/json';
import type { OfferedModelView } from '@/lib/services/models/schema';
import { api } from '../api/client';
import { useApi } from '../api/queries';
import { listModels } from './calls';
import type { Lookup } from './lookup-input';
import { describePrice } from './price';
import { OFFERED } from './providers';

type Offers = { items: OfferedModelView[] };

const PATH = '/models/offered';

const ofKind = ({ items }: Offers, kind?: OfferedModelView['kind']) =>
  items.filter((offer) => !kind || offer.kind === kind);

/** Undefined until they are known. */
export function useOffers(kind: OfferedModelView['kind']): OfferedModelView[] | undefined {
  const { data, error } = useApi<Offers>(PATH, { staleTime: 5000 });
  return data ? ofKind(data, kind) : error ? [] : undefined;
}

/** The models that an AI Model node's config can choose from. Only offered ones are known to be of a `kind`. */
export function modelLookup(config: JsonObject, kind?: OfferedModelView['kind']): Lookup {
  const { provider, baseUrl, apiKey } = config;
  return {
    queryKey: ['models', 'list', provider, baseUrl, apiKey, kind],
    async queryFn({ signal }) {
      if (provider !== OFFERED) return (await listModels(config, signal)).map((name) => ({ name }));
      return ofKind(await api.get<Offers>(PATH, { signal }), kind).map(({ name, description, price }) => ({
        name,
        description: description || describePrice(price.inputUsdPerMillion, price.outputUsdPerMillion),
      }));
    },
  };
}
