import { acceptInput } from '@/lib/graph/inputs';
import { implement } from '../../runner';
import { start } from './definition';

export const runStart = implement(start, ({ variables }, { input }) => acceptInput(variables, input));
