import { implement } from '../../runner';
import { webChat } from './definition';

export const runWebChat = implement(webChat, (_, { input }) => input as never);
