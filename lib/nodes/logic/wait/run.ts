import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { implement } from '../../runner';
import { wait } from './definition';

export const runWait = implement(wait, async ({ seconds = 0, until }, step) => {
  const time = await step.once('until', () => (until ? Date.parse(until) : Date.now() + Math.ceil(seconds * 1000)));
  if (time > Date.now() + LIMITS.pauseSeconds * 1000) {
    const message = `${until} is more than ${LIMITS.pauseSeconds / 86_400} days away. Choose an earlier time.`;
    throw new MillraceError('INVALID_PARAMETER', message);
  }
  await step.sleepUntil(time);
  return step.input;
});
