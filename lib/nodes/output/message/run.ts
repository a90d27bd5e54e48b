import { implement } from '../../runner';
import { message } from './definition';

export const runMessage = implement(message, ({ text }) => ({ text }));
