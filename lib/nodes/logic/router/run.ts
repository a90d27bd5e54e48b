import { asText } from '@/lib/json';
import { implement } from '../../runner';
import { router } from './definition';

export const runRouter = implement(router, ({ conditionField, conditionExpression }) => ({
  route: asText(conditionExpression ?? conditionField ?? ''),
}));
