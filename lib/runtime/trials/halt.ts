import type { WorkspaceServices } from '@/lib/services';
import type { Runtime } from '..';

/** Ends a trial early, with the runs that are under way. With a reason, it was not a person who did. */
export async function halt(
  runtime: Pick<Runtime, 'advance'>,
  { trials, runs }: WorkspaceServices,
  trialId: string,
  reason?: string,
): Promise<void> {
  for (const runId of await trials.halt(trialId, reason)) {
    await runs.requestCancel(runId);
    await runtime.advance(runId);
  }
}
