import { Branch, implement } from '../../runner';
import { reachingOf } from '../reaching';
import { askPerson } from './definition';

export const runAskPerson = implement(askPerson, async (question, step) => {
  const { status, values } = await step.ask('answer', { kind: 'ask', ...question, ...reachingOf(question) });
  return new Branch(status, { values });
});
