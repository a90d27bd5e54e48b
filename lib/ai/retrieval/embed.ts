import type { Budget } from '@/lib/engine/spending';
import { fieldOf } from '@/lib/json';
import { firstAnswer } from '../chain';
import type { ModelConfig } from '../endpoint';
import type { Caller } from '../types';
import { inBatches } from './batches';
import { type ReadingCall, readingCall } from './call';

/** OpenAI takes 2,048, but their vectors would pass the limit on an answer. Ollama works through a batch one by one. */
const BATCH = { compatible: 256, ollama: 64 };
/** Ollama lowers this to what the model was trained for. Without it, a long text is refused at its default of 4,096. */
const OLLAMA_CONTEXT = { usual: 8192, large: 32_768 };

/** Vectors of two models cannot be compared, and models are told apart by this. */
export const embeddingModelName = (model: string) => model.replace(/:latest$/, '');

function vectorOf(value: unknown): Float32Array {
  const isList = Array.isArray(value) && value.every((part) => typeof part === 'number');
  if (!isList && typeof value !== 'string') throw new Error('an embedding is not a list of numbers');
  // The copy is aligned, which a pooled Buffer need not be.
  const vector = isList
    ? new Float32Array(value)
    : new Float32Array(new Uint8Array(Buffer.from(value, 'base64')).buffer);
  let squares = 0;
  for (let at = 0; at < vector.length; at++) squares += (vector[at] as number) ** 2;
  if (!(squares > 0 && Number.isFinite(squares))) throw new Error('an embedding is empty, all zeros or not finite');
  return vector;
}

function vectorsOf(values: unknown, count: number): Float32Array[] {
  if (!Array.isArray(values) || values.length !== count) throw new Error(`${count} embeddings were expected`);
  const vectors = values.map(vectorOf);
  if (vectors.some(({ length }) => length !== vectors[0]?.length)) throw new Error('the embeddings differ in length');
  return vectors;
}

/** The order of `data` is not promised. Each entry says which text it is for. */
function inOrder(data: unknown): unknown {
  if (!Array.isArray(data)) return data;
  const byIndex = new Map(data.map((entry, place) => [fieldOf(entry, 'index') ?? place, fieldOf(entry, 'embedding')]));
  return data.map((_, index) => byIndex.get(index));
}

function request(isOllama: boolean, input: string[], mostTokens: number): ReadingCall<Float32Array[]> {
  if (!isOllama) {
    const read = (answer: unknown) => vectorsOf(inOrder(fieldOf(answer, 'data')), input.length);
    return {
      operation: 'embeddings',
      path: '/embeddings',
      body: { input, encoding_format: 'base64' },
      mostTokens,
      read,
    };
  }
  const isLong = input.some((text) => Buffer.byteLength(text) > OLLAMA_CONTEXT.usual);
  const body = { input, truncate: false, options: { num_ctx: OLLAMA_CONTEXT[isLong ? 'large' : 'usual'] } };
  const read = (answer: unknown) => vectorsOf(fieldOf(answer, 'embeddings'), input.length);
  return { operation: 'embeddings', path: '/api/embed', body, mostTokens, read };
}

interface Embedding {
  /** None may be empty. */
  texts: string[];
  name(index: number): string;
  /** Gets each batch as it arrives, in any order. `start` is the index of its first text. */
  take(vectors: Float32Array[], start: number): unknown;
}

/** Embeds the texts within the budget. Only a fallback that serves the same model can stand in. */
export function embed(config: ModelConfig, { texts, name, take }: Embedding, budget: Budget, caller: Caller) {
  const wanted = embeddingModelName(config.model);
  const models = config.models?.filter(
    (entry) => typeof entry !== 'string' && embeddingModelName(entry.model) === wanted,
  );
  const isOllama = (provider: string) => provider.startsWith('ollama');
  return inBatches({
    texts,
    name,
    size: BATCH[isOllama(config.provider) ? 'ollama' : 'compatible'],
    async send(batch, start, mostTokens) {
      const vectors = await firstAnswer<Float32Array[]>(
        { ...config, models },
        'embeddings',
        caller,
        (endpoint, caller) =>
          readingCall(endpoint, request(isOllama(endpoint.provider), batch, mostTokens), budget, caller),
      );
      await take(vectors, start);
    },
  });
}
