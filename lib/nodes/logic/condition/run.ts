import { Branch, implement } from '../../runner';
import { condition } from './definition';

export const runCondition = implement(condition, ({ when }, { input }) => new Branch(when ? 'true' : 'false', input));
