import { type Caller, listModels, type ModelConfig, testModel, unwatched } from '@/lib/ai';
import { isOwn } from '@/lib/ai/endpoint';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { Outbound } from '@/lib/platform/outbound';
import type { Secrets } from '@/lib/platform/secrets';
import type { WorkspaceOffers } from '../operator/offers';
import { failsChecks, prepare } from '../outside-run';
import { withinSize } from '../size';
import type { Store } from '../store';
import type { Variables } from '../variables';
import type { createVault } from '../vault';
import type { WithMeter } from './meter';
import type { DefaultModelView, ModelListView, ModelTestView } from './schema';
import { compileModel } from './written';

/** What a call outside any run borrows from the runtime: the guard, and a new keeper of secrets. */
export interface Means {
  outbound: Outbound;
  secrets: Secrets;
  /** The API key that asks, whose cap the calls count against. */
  source?: string | undefined;
}

export function createModels(
  store: Store,
  variables: Variables,
  vault: ReturnType<typeof createVault>,
  withMeter: WithMeter,
  offers: WorkspaceOffers,
) {
  /** Resolves a model as written and lends it to `work`, whose calls enter the ledger under `purpose`. */
  async function use<Result>(
    written: JsonObject,
    purpose: string,
    { outbound, secrets, source }: Means,
    work: (model: ModelConfig, caller: Caller) => Promise<Result>,
  ): Promise<Result> {
    const withModel = await prepare(compileModel(written), { variables, vault });
    const mask = (text: string) => secrets.maskText(text);
    return withMeter({ purpose, source }, (meter) =>
      withModel(secrets, (model) => work(model, { ...unwatched(), outbound, offers, meter, mask })),
    );
  }

  const saveDefault = (defaultModel: string | null) =>
    store.write(({ workspace }) => workspace.updateMany({ data: { defaultModel } }));

  return {
    use,
    offers,
    withMeter,

    /** The list is how a name gets chosen, so only the provider, its address and its key need to be right. */
    list: ({ provider, baseUrl, apiKey }: JsonObject, means: Means): Promise<ModelListView> =>
      use({ provider, baseUrl, apiKey, model: 'any' }, 'model list', means, async (model, caller) => ({
        items: isOwn(model)
          ? (await listModels(model, caller)).map(caller.mask)
          : (await offers.list()).map(({ name }) => name),
      })),

    test: (written: JsonObject, means: Means): Promise<ModelTestView> =>
      use({ ...written, models: undefined }, 'model test', means, async (model, caller) => ({
        model: model.model,
        ...(await testModel(model, caller)),
      })),

    async getDefault(): Promise<DefaultModelView> {
      const [row] = await store.select<{ defaultModel: string | null }>('Workspace', '"defaultModel"');
      return { model: JSON.parse(row?.defaultModel ?? 'null') };
    },

    async setDefault(model: JsonObject): Promise<DefaultModelView> {
      const json = withinSize(JSON.stringify(model), LIMITS.variableBytes, 'default model');
      const written = compileModel(model);
      await prepare(written, { variables, vault });
      const literal = written.warnings.find(({ code }) => code === 'LITERAL_SECRET');
      if (literal) {
        const message =
          'A default model cannot hold a key. Add the key under Credentials, and write ${credential.NAME}.';
        throw failsChecks([{ ...literal, message, blocking: true }]);
      }
      await saveDefault(json);
      return { model };
    },

    removeDefault: () => saveDefault(null),
  };
}
