import type { Caller, ModelConfig } from '@/lib/ai';
import { embed } from '@/lib/ai/retrieval/embed';
import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import type { Condition } from '@/lib/knowledge/filter';
import { normalise } from '@/lib/knowledge/vector';
import { LIMITS } from '@/lib/limits';
import type { Query } from '@/lib/nodes/knowledge/capability';
import { type Filter, type Match, storable } from '@/lib/nodes/knowledge/shapes';
import { type Candidate, candidatesOf } from './candidates';
import { checkModel } from './model';
import type { Scope } from './scope';
import type { StoreRow } from './stores';

/** Vectors of 8 bits misplace near ties, so several times as many as are wanted are scored exactly. */
const depthFor = (topK: number) => Math.max(3 * topK, 48);
const SETS = { $eq: 'in', $in: 'in', $ne: 'nin', $nin: 'nin' } as const;

function conditionsOf(filter: Filter = {}): Condition[] {
  return Object.entries(filter).flatMap(([field, test]) => {
    const comparisons = typeof test === 'object' && !Array.isArray(test) ? test : { $in: test };
    return Object.entries(comparisons).map(([name, value]) =>
      name in SETS
        ? { field, operator: SETS[name as keyof typeof SETS], values: [value].flat() }
        : ({ field, operator: name.slice(1), value } as Condition),
    );
  });
}

const round = (score: number) => Math.round(score * 1e6) / 1e6;
const compareText = (a: string, b: string) => (a < b ? -1 : Number(a > b));

/** Scores are blended, not ranks: a rare word that one passage alone has would be lost in a fusion of ranks. */
function ranked(candidates: Candidate[], { keywordWeight, topK, minScore = -1 }: Query): Match[] {
  const best = candidates.reduce((most, { bm25 }) => Math.max(most, bm25), 0) || 1;
  return candidates
    .map((one) => ({ one, score: round((1 - keywordWeight) * (one.cosine ?? 0) + (keywordWeight * one.bm25) / best) }))
    .filter(({ score }) => score >= minScore)
    .sort((a, b) => b.score - a.score || compareText(a.one.source, b.one.source) || a.one.position - b.one.position)
    .slice(0, topK)
    .map(({ one: { id, store, source, page, text, metadata, cosine, bm25 }, score }) => ({
      ...{ id, store, source, page, text, metadata: JSON.parse(metadata), score },
      vectorScore: cosine === null ? null : round(cosine),
      keywordScore: keywordWeight > 0 ? round(bm25 / best) : null,
    }));
}

export interface Searching {
  stores: StoreRow[];
  modelOf(store: StoreRow): ModelConfig | Promise<ModelConfig>;
  budget: Budget;
  caller: Caller;
}

export async function search(scope: Scope, { stores, modelOf, budget, caller }: Searching, query: Query) {
  const { keywordWeight, topK } = query;
  const text = storable(query.query);
  if (text.trim() === '' || text.length > LIMITS.queryCharacters) {
    throw new MillraceError(
      'INVALID_REQUEST',
      `A query has from 1 to ${LIMITS.queryCharacters} characters, and this one has ${text.trim() ? text.length : 'none'}.`,
    );
  }

  /** A cap may stop the step at a later store's model, and the resume must not pay for this one again. */
  async function embedQuery(model: ModelConfig, { id }: StoreRow): Promise<Float32Array | undefined> {
    const paid = caller.paidFor?.<{ text: string; vector: number[] }>(`query for ${id} by ${model.model}`) ?? [];
    if (paid[0]?.text === text) return Float32Array.from(paid[0].vector);
    let vector: Float32Array | undefined;
    function take(batch: Float32Array[]): void {
      [vector] = batch.map(normalise);
      paid[0] = { text, vector: Array.from(vector ?? []) };
    }
    await embed(model, { texts: [text], name: () => 'the query', take }, budget, caller);
    return vector;
  }

  const vectors = new Map<string, Float32Array | undefined>();
  async function vectorFor(store: StoreRow): Promise<Float32Array | undefined> {
    const model = await modelOf(store);
    const key = JSON.stringify(model);
    if (!vectors.has(key)) vectors.set(key, await embedQuery(model, store));
    checkModel(store, model.model, vectors.get(key)?.length);
    return vectors.get(key);
  }

  const sides = {
    text: keywordWeight > 0 ? text : undefined,
    filter: conditionsOf(query.filter),
    depth: depthFor(topK),
  };
  const candidates: Candidate[] = [];
  for (const store of stores.filter(({ chunks }) => chunks > 0)) {
    const vector = keywordWeight < 1 ? await vectorFor(store) : undefined;
    candidates.push(...(await candidatesOf(scope, store, { ...sides, vector }, caller)));
  }
  return ranked(candidates, query);
}
