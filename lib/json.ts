import { MillraceError } from './errors';
import { formatBytes, LIMITS } from './limits';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An own field of an object. Nothing inherited is ever a user's data. */
export function fieldOf(value: unknown, name: string): unknown {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

interface Survey {
  size: number;
  /** JSON can hold the value exactly: it has no `undefined`, `NaN` or infinity. */
  exact: boolean;
}

const LONG_LIST = 500;

/**
 * A long list is checked at each step that passes it on, and walked only at the first. Steps share their values, so
 * none is changed in place, though a list that is being gathered grows.
 */
const surveyed = new WeakMap<unknown[], Survey & { length: number; depth: number }>();

// Stops at the limit, because a small value that shares its parts can be astronomically large as text.
function add(size: number, survey: Survey): void {
  survey.size += size;
  if (survey.size > LIMITS.valueBytes) {
    const limit = formatBytes(LIMITS.valueBytes);
    throw new MillraceError(
      'VALUE_TOO_LARGE',
      `A value is larger than ${limit}. Keep less of it, or pass it as a file.`,
    );
  }
}

function visitLong(list: unknown[], depth: number, survey: Survey): void {
  const known = surveyed.get(list);
  const { size, exact } = survey;
  if (known?.length === list.length && known.depth >= depth) {
    add(known.size, survey);
    survey.exact = known.exact;
  } else {
    survey.exact = true;
    for (const item of list) visit(item, depth + 1, survey);
    surveyed.set(list, { size: survey.size - size, exact: survey.exact, length: list.length, depth });
  }
  survey.exact &&= exact;
}

function visit(value: unknown, depth: number, survey: Survey): void {
  add(typeof value === 'string' ? value.length + 3 : 4, survey);
  if (typeof value !== 'object') {
    if (value === undefined || (typeof value === 'number' && !Number.isFinite(value))) survey.exact = false;
  } else if (value !== null) {
    if (depth === LIMITS.valueDepth) {
      throw new MillraceError('NESTING_TOO_DEEP', `A value is nested more than ${LIMITS.valueDepth} levels deep.`);
    }
    if (Array.isArray(value)) {
      if (value.length >= LONG_LIST) visitLong(value, depth, survey);
      else for (const item of value) visit(item, depth + 1, survey);
    } else {
      for (const key in value) {
        survey.size += key.length;
        visit((value as JsonObject)[key], depth + 1, survey);
      }
    }
  }
}

/** Throws if the value is past the limits of size or depth. */
export function checkLimits(value: unknown): Survey {
  const survey = { size: 0, exact: true };
  visit(value, 0, survey);
  return survey;
}

/** The value as it would read back from storage, so that a resumed run sees what an uninterrupted one does. */
export function asStored(value: unknown): unknown {
  return checkLimits(value).exact ? value : JSON.parse(JSON.stringify(value) ?? 'null');
}

/** Text stays as it is; objects and lists become JSON. */
export function asText(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  checkLimits(value);
  return JSON.stringify(value);
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
