import { z } from 'zod';
import { rerank } from '@/lib/ai/retrieval/rerank';
import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { wiredModel } from '../../ai/ask-model';
import { examine, jsonOf } from '../../ai/examine';
import { implement, type Step } from '../../runner';
import { textOf } from '../fields';
import { aiRerank } from './definition';

/** Small models lose count in a longer list. */
const AT_ONCE = 10;
const TASK =
  'The text holds a query and numbered passages. Rate how well each passage answers the query, from 0 (unrelated) to 10 (answers it fully). Reply with only a JSON object that gives each number its rating, such as {"1": 7, "2": 0}.';
const rating = z.number().min(0).max(10);

async function rate(query: string, texts: string[], budget: Budget, step: Step): Promise<number[]> {
  const numbered = (value: (text: string) => unknown) =>
    Object.fromEntries(texts.map((text, index) => [index + 1, value(text)]));
  const ratings = z.object(numbered(() => rating) as Record<string, typeof rating>);
  const properties = numbered(() => ({ type: 'number' })) as Record<string, { type: 'number' }>;
  const schema = {
    type: 'object' as const,
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  };
  const text = JSON.stringify({ query, passages: numbered((passage) => passage) });
  const result = await examine(step, { task: TASK, text, json: { schema } }, budget);
  const { data } = ratings.safeParse(jsonOf(result, step, 'Try a stronger model.').value);
  if (data) return Object.values(data).map((value) => value / 10);
  step.note({ reply: result.reply });
  const message = 'The model did not rate every passage from 0 to 10. Try a stronger model.';
  throw new MillraceError('INVALID_REPLY', message, { transient: true });
}

async function rateAll(query: string, texts: string[], budget: Budget, step: Step): Promise<number[]> {
  const scores: number[] = [];
  for (let start = 0; start < texts.length; start += AT_ONCE) {
    scores.push(
      ...(await step.once(`from:${start}`, () => rate(query, texts.slice(start, start + AT_ONCE), budget, step))),
    );
  }
  return scores;
}

export const runAiRerank = implement(aiRerank, async ({ query, passages, using, topK, minScore, ...budget }, step) => {
  const texts = passages.map(textOf);
  const scores = await (using === 'chat'
    ? rateAll(query, texts, budget, step)
    : rerank(wiredModel(step), query, texts, budget, step));
  const matches = passages
    .map((passage, at) => ({
      ...(typeof passage === 'string' ? { text: passage } : passage),
      score: scores[at] as number,
    }))
    .filter(({ score }) => minScore === undefined || score >= minScore)
    .sort((a, b) => b.score - a.score);
  return { matches: matches.slice(0, topK) };
});
