import type { GetStepTools, Inngest } from 'inngest';
import type { ClusterDriver, WakeUp } from '@/lib/runtime/cluster/driver';

export const RUN_DUE = 'millrace/run.due';
const RUN_MOVED = 'millrace/run.moved';

/** A round is two steps, and Inngest allows a function 1,000. */
const ROUNDS = 200;
/** Bounds how long a function that missed its run's end lingers, and is within every plan's limit on a wait. */
const LONGEST_WAIT_SECONDS = 86_400;

export type Steps = Pick<GetStepTools<Inngest>, 'run' | 'waitForEvent' | 'sendEvent'>;

export const toEvent = (wakeUp: WakeUp) => ({ name: wakeUp.kind === 'moved' ? RUN_MOVED : RUN_DUE, data: wakeUp });

/** The durable function of one run: a slice, then a wait for a person or a time, until the run has ended. */
export async function followRun(
  wakeUp: WakeUp,
  step: Steps,
  worker: Pick<ClusterDriver, 'slice' | 'serveLine'>,
): Promise<void> {
  if (wakeUp.kind === 'line') return void (await step.run('line', () => worker.serveLine(wakeUp.workspaceId)));
  for (let round = 0; round < ROUNDS; round++) {
    const { advanced, ended, idleMs } = await step.run(`slice-${round}`, () => worker.slice(wakeUp.runId));
    const isSpare = round === 0 && wakeUp.kind === 'reminder' && !advanced;
    if (ended || isSpare) return;
    // It comes back a little early, and the slice sits out the rest.
    const seconds = Math.min(Math.floor((idleMs ?? Number.POSITIVE_INFINITY) / 1000) - 1, LONGEST_WAIT_SECONDS);
    if (seconds > 0)
      await step.waitForEvent(`wait-${round}`, { event: RUN_MOVED, match: 'data.runId', timeout: `${seconds}s` });
  }
  await step.sendEvent('continue', toEvent({ ...wakeUp, kind: 'due' }));
}
