import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { implement } from '../../runner';
import type { Change, Entry } from './capability';
import { keyValue } from './definition';

function decide(
  { operation, key, value, by, keepSeconds }: ConfigOf<typeof keyValue>,
  current: Entry | undefined,
): Change {
  const existed = current !== undefined;
  const expiresAt = keepSeconds ? Date.now() + Math.ceil(keepSeconds * 1000) : null;
  const keeping = (entry: Entry) => ({ entry, result: { value: entry.value, existed } });
  if (operation === 'delete') return { entry: null, result: { value: current?.value ?? null, existed } };
  if (operation === 'add' && current) return { result: { value: current.value, existed } };
  if (operation !== 'increment') return keeping({ value, expiresAt });
  const before = current ?? { value: 0, expiresAt };
  if (typeof before.value !== 'number')
    throw new MillraceError('INVALID_PARAMETER', `The value of "${key}" is not a number.`);
  return keeping({ ...before, value: before.value + by });
}

export const runKeyValue = implement(keyValue, async (config, { storedValues }) => {
  if (config.operation !== 'get') return storedValues.change(config.key, (current) => decide(config, current));
  const entry = await storedValues.get(config.key);
  return { value: entry ? entry.value : (config.fallback ?? null), existed: entry !== undefined };
});
