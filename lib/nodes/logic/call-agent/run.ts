import { asText } from '@/lib/json';
import { implement } from '../../runner';
import { callAgent } from './definition';

export const runCallAgent = implement(callAgent, async ({ workflow, ...input }, step) => ({
  reply: asText((await step.callWorkflow('', workflow, input)).main),
}));
