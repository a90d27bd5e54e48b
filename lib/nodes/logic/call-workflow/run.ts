import { implement } from '../../runner';
import { callWorkflow } from './definition';

export const runCallWorkflow = implement(callWorkflow, ({ workflow, input }, step) =>
  step.callWorkflow('', workflow, input),
);
