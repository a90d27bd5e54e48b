import { implement } from '../../runner';
import { wait } from './definition';

export const runWait = implement(wait, async ({ seconds = 0, until }, step) => {
  const time = await step.once('until', () => (until ? Date.parse(until) : Date.now() + Math.ceil(seconds * 1000)));
  await step.sleepUntil(time);
  return step.input;
});
