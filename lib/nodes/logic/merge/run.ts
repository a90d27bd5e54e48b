import { MillraceError } from '@/lib/errors';
import { isObject } from '@/lib/json';
import { implement } from '../../runner';
import { merge } from './definition';

function fieldsOf({ node, value }: { node: string; value: unknown }): [string, unknown][] {
  if (isObject(value)) return Object.entries(value);
  throw new MillraceError(
    'INVALID_PARAMETER',
    `"${node}" did not give an object, so it has no fields. Join by-node or as a list.`,
  );
}

export const runMerge = implement(merge, ({ mode }, step) => {
  const inputs = step.inputs();
  if (mode === 'list') return inputs.flatMap(({ value }) => value);
  return Object.fromEntries(
    mode === 'fields' ? inputs.flatMap(fieldsOf) : inputs.map(({ node, value }) => [node, value]),
  );
});
