import { MillraceError } from '@/lib/errors';
import type { RunView } from '@/lib/services/runs/schema';

/** Why a run gave no answer, for a program that wanted only that. */
export function failureOf({ id, status, error }: RunView): MillraceError | undefined {
  if (status !== 'failed' && status !== 'cancelled') return undefined;
  const message = error
    ? `The run failed${error.node ? ` at "${error.node}"` : ''}. ${error.message}`
    : 'The run was cancelled.';
  return new MillraceError('RUN_FAILED', message, { details: { runId: id, cause: error } });
}
