import { newId } from '@/lib/platform/ids';
import { enterCall } from '@/lib/services/usage/ledger';

/** The statements that enter a call at any time, as a run would have then. */
export function pastCall(
  workspaceId: string,
  time: number,
  { costNanos = 1e6, inputTokens = 10, outputTokens = 5, ...given } = {},
) {
  const call = {
    workflowId: null,
    runId: null,
    trigger: null,
    source: null,
    step: 'ask',
    provider: 'openai',
    model: 'gpt-4o',
    durationMs: 100,
    ...given,
  };
  const charge = { inputTokens, outputTokens, costNanos };
  return enterCall({ ...call, workspaceId }, { ...call, callId: newId('call'), charge, estimated: false, time });
}
