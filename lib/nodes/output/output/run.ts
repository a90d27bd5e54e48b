import { implement } from '../../runner';
import { output } from './definition';

export const runOutput = implement(output, ({ value }) => value);
