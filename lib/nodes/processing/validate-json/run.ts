import { validateJson } from '@/lib/schema';
import { Branch, implement } from '../../runner';
import { validateJsonNode } from './definition';

export const runValidateJson = implement(validateJsonNode, ({ value, schema }) => {
  const errors = validateJson(schema, value);
  return new Branch(errors.length === 0 ? 'valid' : 'invalid', { value, errors });
});
