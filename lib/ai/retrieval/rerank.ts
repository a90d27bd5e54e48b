import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { fieldOf } from '@/lib/json';
import { firstAnswer } from '../chain';
import type { Endpoint, ModelConfig } from '../endpoint';
import { ModelFailure } from '../failure';
import type { Caller } from '../types';
import { inBatches } from './batches';
import { readingCall } from './call';

const BATCH = 100;

function scoresOf(answer: unknown, count: number): number[] {
  const results = fieldOf(answer, 'results') ?? fieldOf(answer, 'data') ?? answer;
  const entries = Array.isArray(results) ? results : [];
  const byIndex = new Map(
    entries.map((entry) => [fieldOf(entry, 'index'), fieldOf(entry, 'relevance_score') ?? fieldOf(entry, 'score')]),
  );
  return Array.from({ length: count }, (_, index) => {
    const score = byIndex.get(index);
    if (typeof score !== 'number') throw new Error(`document ${index} has no relevance_score`);
    return score;
  });
}

async function scoreAll(endpoint: Endpoint, query: string, texts: string[], budget: Budget, caller: Caller) {
  if (endpoint.provider !== 'generic-url') {
    const message = `Model "${endpoint.model}": ${endpoint.provider} has no rerank endpoint. Rank with a chat model, or use the provider generic-url.`;
    throw new MillraceError('MODEL_ERROR', message);
  }
  const scores = caller.paidFor?.<number>(`scores of ${endpoint.model}`) ?? [];
  const missing = [...texts.keys()].filter((index) => typeof scores[index] !== 'number');
  const placeOf = (index: number) => missing[index] as number;
  let listName = 'documents';
  await inBatches({
    texts: missing.map((index) => texts[index] as string),
    size: BATCH,
    addedTokens: Buffer.byteLength(query),
    name: (index) => `passage ${placeOf(index) + 1}`,
    async send(documents, start, mostTokens) {
      const read = (answer: unknown) => scoresOf(answer, documents.length);
      const call = { operation: 'rerank' as const, path: '/rerank', mostTokens, read };
      const ask = () => readingCall(endpoint, { ...call, body: { query, [listName]: documents } }, budget, caller);
      let outcome = await ask();
      // Hugging Face's Text Embeddings Inference has a name of its own for them.
      if (outcome instanceof ModelFailure && outcome.message.includes('missing field `texts`')) {
        listName = 'texts';
        outcome = await ask();
      }
      if (outcome instanceof ModelFailure) throw outcome;
      for (const [index, score] of outcome.entries()) scores[placeOf(start + index)] = score;
    },
  });
  return scores as number[];
}

/** Each text's relevance to the query. Scores of two models cannot be compared, so a fallback scores all anew. */
export function rerank(config: ModelConfig, query: string, texts: string[], budget: Budget, caller: Caller) {
  return firstAnswer<number[]>(config, 'reranking', caller, (endpoint, caller) =>
    scoreAll(endpoint, query, texts, budget, caller).catch((error) => {
      if (error instanceof ModelFailure) return error;
      throw error;
    }),
  );
}
