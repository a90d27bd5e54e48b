import { implement } from '../runner';
import { copilotNodes } from './definition';

export const copilotRunners = copilotNodes.map((definition) =>
  implement(definition, ({ tool, member }, step) => step.actAs(member, tool, step.input)),
);
