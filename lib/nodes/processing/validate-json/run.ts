import { andThen, calculate } from '../../aside';
import { Branch, implement } from '../../runner';
import { validateJsonNode } from './definition';

export const runValidateJson = implement(validateJsonNode, ({ value, schema }, step) =>
  andThen(
    calculate('validateJson', { schema, value }, step),
    (errors) => new Branch(errors.length === 0 ? 'valid' : 'invalid', { value, errors }),
  ),
);
