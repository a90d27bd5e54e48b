import type { Entry, StepFailure } from '@/lib/engine/entries';

export interface Outcome {
  status: 'succeeded' | 'failed' | 'cancelled';
  error?: StepFailure | undefined;
}

/** How an attempt at a step, or a run, ended, if this entry ends one. */
export function outcomeOf({ kind, detail }: Entry): Outcome | undefined {
  if (kind === 'cancelled') return { status: 'cancelled' };
  if (kind !== 'finished' && kind !== 'failed' && kind !== 'retried') return undefined;
  if (detail?.error) return { status: 'failed', error: detail.error };
  return kind === 'finished' ? { status: 'succeeded' } : undefined;
}
