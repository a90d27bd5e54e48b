import { findJson } from '@/lib/ai';
import { asText, fieldOf } from '@/lib/json';
import { implement } from '../../runner';
import { router } from './definition';

function within(value: unknown, path: string): unknown {
  return path.split('.').reduce(fieldOf, typeof value === 'string' ? findJson(value)?.value : value);
}

export const runRouter = implement(router, ({ conditionField, conditionExpression, jsonField }) => {
  const value = conditionExpression ?? conditionField;
  return { route: asText((jsonField === undefined ? value : within(value, jsonField)) ?? '') };
});
