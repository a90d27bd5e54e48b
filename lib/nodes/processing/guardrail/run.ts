import { andThen, calculate } from '../../aside';
import { Branch, implement } from '../../runner';
import { guardrail } from './definition';

export const runGuardrail = implement(guardrail, (config, step) =>
  andThen(calculate('screen', config, step), ({ port, ...output }) => new Branch(port, output)),
);
