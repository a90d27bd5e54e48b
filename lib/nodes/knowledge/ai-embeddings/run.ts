import { embed } from '@/lib/ai/retrieval/embed';
import { MillraceError } from '@/lib/errors';
import { wiredModel } from '../../ai/ask-model';
import { implement } from '../../runner';
import { textOf } from '../fields';
import { aiEmbeddings } from './definition';
import { toNineDigits } from './digits';

export const runAiEmbeddings = implement(aiEmbeddings, async ({ texts: given, ...budget }, step) => {
  const texts = given.map(textOf);
  const blank = texts.findIndex((text) => text.trim() === '');
  if (blank >= 0)
    throw new MillraceError('INVALID_PARAMETER', `Text ${blank + 1} is blank, and has no embedding. Remove it.`);
  const embeddings = step.paidFor<number[]>('embeddings');
  const missing = [...texts.keys()].filter((index) => !embeddings[index]);
  const placeOf = (index: number) => missing[index] as number;
  function take(vectors: Float32Array[], start: number): void {
    for (const [at, vector] of vectors.entries()) embeddings[placeOf(start + at)] = [...vector].map(toNineDigits);
  }
  const name = (index: number) => `text ${placeOf(index) + 1}`;
  await embed(wiredModel(step), { texts: missing.map((index) => texts[index] as string), name, take }, budget, step);
  return { embeddings: embeddings as number[][], dimensions: embeddings[0]?.length ?? 0 };
});
