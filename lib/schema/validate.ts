import { LRUCache } from 'lru-cache';
import { MillraceError } from '@/lib/errors';
import { asStored, asText, checkLimits, isObject } from '@/lib/json';
import { CompiledSchema } from './compiled';
import { type Violation, violationsOf } from './violations';

const BASE_VISITS = 100_000;
const VISITS_PER_BYTE = 4;
/** In a larger value, each object and list is checked only up to its first error. */
const FULL_REPORT_BYTES = 20_000;
const LONG_LIST = 100;
const LONG_LIST_READS = 5_000_000;

const schemas = new LRUCache<string, CompiledSchema>({
  maxSize: 2_000_000,
  sizeCalculation: (_, json) => json.length + 1000,
  memoMethod: (json) => new CompiledSchema(json),
});

/** The library checks `uniqueItems` pair by pair, so reads of long lists are counted. */
function withCountedReads(value: unknown, reads: number): unknown {
  let left = reads;
  const counted: ProxyHandler<unknown[]> = {
    get(list, key) {
      if (--left < 0) throw new Error('"uniqueItems" is too slow for a list this long. Use a Deduplicate node.');
      return Reflect.get(list, key);
    },
  };
  return JSON.parse(JSON.stringify(value), (_, part) =>
    Array.isArray(part) && part.length > LONG_LIST ? new Proxy(part, counted) : part,
  );
}

function reasonOf(cause: unknown): string {
  if (cause instanceof RangeError) return 'Its references go round in a circle or take too much work. Simplify it.';
  return cause instanceof Error ? cause.message : String(cause);
}

/** Empty when the value is valid. Throws `INVALID_SCHEMA`. */
export function validateJson(schema: unknown, given: unknown): Violation[] {
  const stored = asStored(given);
  const { size } = checkLimits(stored);
  try {
    if (!isObject(schema) && typeof schema !== 'boolean') throw new Error('It must be an object.');
    const compiled = schemas.memo(asText(schema));
    const value = compiled.comparesItems ? withCountedReads(stored, LONG_LIST_READS + size) : stored;
    const errors = compiled.errors(
      value,
      BASE_VISITS + VISITS_PER_BYTE * size,
      size > FULL_REPORT_BYTES ? 'first' : 'all',
    );
    return violationsOf(errors, stored);
  } catch (cause) {
    throw new MillraceError('INVALID_SCHEMA', `The JSON Schema cannot be used. ${reasonOf(cause)}`, { cause });
  }
}
