import type { JsonObject } from '@/lib/json';

export const LOCAL_CHAT = { provider: 'ollama', model: 'qwen2.5:1.5b' };
export const LOCAL_EMBEDDER = { provider: 'ollama', model: 'nomic-embed-text' };

const EMBEDDERS = new Map([
  ['ollama', LOCAL_EMBEDDER.model],
  ['openai', 'text-embedding-3-small'],
]);

/** The usual embedding model of a chat model's provider, reached the same way. Where it has none, local Ollama's. */
export function embedderBeside({ provider = 'ollama', baseUrl, apiKey }: JsonObject): JsonObject {
  const model = EMBEDDERS.get(String(provider));
  return model ? { provider, baseUrl, apiKey, model } : LOCAL_EMBEDDER;
}
