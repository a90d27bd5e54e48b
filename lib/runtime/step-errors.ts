import { MillraceError } from '@/lib/errors';

/** Unwinds the runner of a step that no longer matters. Nobody sees it. */
export function cancelled(): MillraceError {
  return new MillraceError('CANCELLED', 'The step was cancelled.');
}

export function outcomeUnknown(reason: string, cause?: unknown): MillraceError {
  return new MillraceError('OUTCOME_UNKNOWN', `${reason} It may have taken effect, so it was not sent again.`, {
    cause,
  });
}
