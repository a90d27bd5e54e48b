import { implement } from '../../runner';
import { callWorkflow } from './definition';

export const runCallWorkflow = implement(
  callWorkflow,
  async ({ workflow, input }, step) => (await step.callWorkflow('', workflow, input)).output,
);
