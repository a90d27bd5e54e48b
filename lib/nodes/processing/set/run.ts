import { implement } from '../../runner';
import { set } from './definition';

export const runSet = implement(set, ({ values }) => values);
