import type { JsonObject } from '@/lib/json';
import type { ModelListView, ModelTestView } from '@/lib/services/models/schema';
import { api } from '../api/client';

/** Each takes the config of an AI Model node, as it is written. */
export async function listModels({ provider, baseUrl, apiKey }: JsonObject, signal?: AbortSignal): Promise<string[]> {
  return (await api.post<ModelListView>('/models/list', { model: { provider, baseUrl, apiKey } }, { signal })).items;
}

export const testModel = (model: JsonObject) => api.post<ModelTestView>('/models/test', { model });
