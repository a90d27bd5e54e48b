import { tryEndpoint } from '@/lib/ai/discovery';
import { accessOf } from '@/lib/ai/endpoint';
import type { Offer, Offers } from '@/lib/ai/offered';
import { MillraceError, notFound } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { parseAllowedHost } from '@/lib/platform/settings';
import type { Memory } from '../memory';
import type { OfferedModelView } from '../models/schema';
import { failsChecks } from '../outside-run';
import type { Policies } from './policies';
import type { OfferInput, OfferView } from './schema';
import { createInstanceSecrets, keptSecret } from './secrets';

type Stored = OfferInput & { name: string };

const BIND = `INSERT INTO "InstanceSetting" ("name", "value") VALUES (?, ?)
  ON CONFLICT ("name") DO UPDATE SET "value" = "InstanceSetting"."value" RETURNING "value"`;

const toView = ({ apiKey, ...offer }: Stored): OfferView => ({ ...offer, hasKey: Boolean(apiKey) });

/** The models that the operator offers on its own keys. */
export function createOffers(platform: Platform, memory: Memory, policies: Policies) {
  const { database, log } = platform;
  const stored = createInstanceSecrets<Stored>(platform, memory, 'model');

  function open({ name, kind, provider, baseUrl, apiKey, model, price, maxTokens }: Stored): Offer {
    const endpoint = { provider, baseUrl, apiKey, model, price, maxTokens };
    const host = parseAllowedHost(new URL(accessOf(endpoint).baseUrl).host);
    return {
      name,
      kind,
      endpoint,
      outbound: policies.guards.reaching(host ? [host] : []),
      report: (failure) => log.warn({ offer: name, failure }, 'An offered model failed'),
    };
  }

  async function complete(name: string, input: OfferInput): Promise<Stored> {
    const before = await stored.get(name);
    const isSamePlace = before?.provider === input.provider && before.baseUrl === input.baseUrl;
    return { ...input, name, apiKey: keptSecret('apiKey', input.apiKey, before?.apiKey, isSamePlace) };
  }

  /** Stores know their model by this name alone, and vectors of two models cannot be compared. */
  async function bindName(name: string, model: string): Promise<void> {
    const [bound] = await database.sql.mutate<{ value: string }>(BIND, [`embeddings/${name}`, model]);
    if (bound?.value === model) return;
    const message = `Stores may hold vectors that "${bound?.value}" made under the name "${name}". Offer "${model}" under another name.`;
    throw new MillraceError('MODEL_MISMATCH', message, { details: { field: 'model' } });
  }

  return {
    list: async () => (await stored.all()).map(toView),

    async put(name: string, input: OfferInput): Promise<OfferView> {
      const offer = await complete(name, input);
      if (offer.kind === 'embeddings') await bindName(name, offer.model);
      await stored.put(name, offer);
      return toView(offer);
    },

    /** Tries it as it would be saved. The few tokens are the operator's own, and enter no ledger. */
    async test(name: string, input: OfferInput) {
      return tryEndpoint(open(await complete(name, input))).catch((error) => {
        if (!(error instanceof MillraceError)) throw error;
        throw failsChecks([{ code: error.code, message: error.message, blocking: true }]);
      });
    },

    async remove(name: string): Promise<void> {
      if (!(await stored.remove(name))) throw notFound('offered model');
    },

    forWorkspace(policy: ReturnType<Policies['forWorkspace']>) {
      const isFor = ({ audience, name }: Stored, granted: string[]) => audience === 'all' || granted.includes(name);
      return {
        async find(name) {
          const [offer, { models }] = await Promise.all([stored.get(name), policy.inForce()]);
          if (offer && isFor(offer, models)) return open(offer);
          const message = `No model called "${name}" is offered to this workspace. Choose another, or ask the operator.`;
          throw new MillraceError('MODEL_NOT_OFFERED', message);
        },
        async list(): Promise<OfferedModelView[]> {
          const [offers, { models }] = await Promise.all([stored.all(), policy.grants()]);
          return offers
            .filter((offer) => isFor(offer, models))
            .map(({ name, kind, description, price }) => ({ name, kind, description, price }));
        },
      } satisfies Offers & Record<string, unknown>;
    },
  };
}

export type WorkspaceOffers = ReturnType<ReturnType<typeof createOffers>['forWorkspace']>;
