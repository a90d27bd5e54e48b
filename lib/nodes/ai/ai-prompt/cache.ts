import { createHash } from 'node:crypto';
import type { ChatRequest, ChatResult } from '@/lib/ai';
import type { Step } from '../../runner';
import { wiredModel } from '../ask-model';

type Output = Pick<ChatResult, 'reply' | 'finishReason' | 'usage'>;

const FREE = { inputTokens: 0, outputTokens: 0, totalTokens: 0, costUsd: 0 };

/** The output that this request got within the last `seconds`, or else a new one. */
export async function cached(step: Step, request: ChatRequest, seconds: number, ask: () => Promise<Output>) {
  // With `seconds` in the key, a node never gets a reply that is older than it allows.
  const key = createHash('sha256')
    .update(JSON.stringify([wiredModel(step), request, seconds]))
    .digest('hex');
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
