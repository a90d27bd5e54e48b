import type { Budget } from '@/lib/engine/spending';
import { hasCode, MillraceError } from '@/lib/errors';
import { Refusal } from './failure';
import { type Answer, type Call, meteredCall } from './metered';
import type { Caller, Usage } from './types';

/** Past this, a model is more likely to be repeating itself than answering. */
const MOST_TOKENS = 65_536;

const sumOf = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  totalTokens: a.totalTokens + b.totalTokens,
  costUsd: a.costUsd === null || b.costUsd === null ? null : Math.round((a.costUsd + b.costUsd) * 1e9) / 1e9,
});

function tooLong({ endpoint: { model } }: Call, limit: number): MillraceError {
  const message = `Model "${model}" had not finished its reply after ${limit} tokens. Ask for less, or set "Longest reply" on its AI Model node.`;
  return new MillraceError('REPLY_TOO_LONG', message);
}

/**
 * A budget or a cap needs a limit on every reply, and no model says how high a limit it accepts. So where the author
 * has set none, a reply that the default one cuts off is asked for again with twice the room, and each try is paid for.
 */
export async function wholeReply(call: Call, budget: Budget, caller: Caller): Promise<Answer | { error: unknown }> {
  let answer = await meteredCall(call, budget, caller);
  while ('result' in answer && answer.cutAt !== undefined) {
    const { cutAt, usage } = answer;
    if (cutAt >= MOST_TOKENS) throw tooLong(call, cutAt);
    // What was shown of the first try cannot be taken back.
    const again = { ...call, stream: undefined, room: { least: cutAt + 1, most: 2 * cutAt } };
    const longer = await meteredCall(again, budget, caller).catch((error) => {
      if (!hasCode(error, 'BUDGET_EXCEEDED')) throw error;
      return { error };
    });
    if ('error' in longer) {
      if (longer.error instanceof Refusal && [400, 422].includes(longer.error.status)) throw tooLong(call, cutAt);
      if (hasCode(longer.error, 'BUDGET_EXCEEDED')) return { ...answer, squeezed: true };
      return longer;
    }
    answer = { ...longer, usage: sumOf(usage, longer.usage) };
  }
  return answer;
}
