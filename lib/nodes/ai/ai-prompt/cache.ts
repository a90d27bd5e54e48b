import { createHash } from 'node:crypto';
import { type ChatRequest, type ChatResult, piecesOf, replacePictures } from '@/lib/ai';
import { turns } from '@/lib/platform/turns';
import type { Stepwise } from '@/lib/stepwise';
import type { Step } from '../../runner';
import { wiredModel } from '../ask-model';

type Output = Pick<ChatResult, 'reply' | 'finishReason' | 'usage'>;

const FREE = { inputTokens: 0, outputTokens: 0, totalTokens: 0, costUsd: 0 };

/** With `seconds` in the key, a node never gets a reply that is older than it allows. */
function* keyOf(step: Step, request: ChatRequest, seconds: number): Stepwise<string> {
  const pictures: Buffer[] = [];
  const words = replacePictures(request, (picture) => {
    pictures.push(picture);
    return String(picture.length);
  });
  const hash = createHash('sha256').update(JSON.stringify([wiredModel(step), words, seconds]));
  for (const piece of pictures.flatMap((picture) => [...piecesOf(picture)])) {
    hash.update(piece);
    yield;
  }
  return hash.digest('hex');
}

/** The output that this request got within the last `seconds`, or else a new one. */
export async function cached(step: Step, request: ChatRequest, seconds: number, ask: () => Promise<Output>) {
  const key = await turns.finish(step, keyOf(step, request, seconds));
  const known = (await step.replies.get(key)) as Output | undefined;
  if (known) {
    step.note({ cached: true });
    if (step.listening) step.stream('reply', known.reply);
    return known;
  }
  const output = await ask();
  // A reply that one run's budget cut short is not what the next run would get.
  const isWhole = output.finishReason === 'stop' && output.reply.trim() !== '';
  if (isWhole) await step.replies.put(key, { ...output, usage: FREE }, seconds);
  return output;
}
