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

// Stops at the limit, because a small value that shares its parts can be astronomically large as text.
function visit(value: unknown, depth: number, survey: Survey): void {
  survey.size += typeof value === 'string' ? value.length + 3 : 4;
  if (survey.size > LIMITS.valueBytes) {
    const limit = formatBytes(LIMITS.valueBytes);
    throw new MillraceError(
      'VALUE_TOO_LARGE',
      `A value is larger than ${limit}. Keep less of it, or pass it as a file.`,
    );
  }
  if (typeof value !== 'object') {
    if (value === undefined || (typeof value === 'number' && !Number.isFinite(value))) survey.exact = false;
  } else if (value !== null) {
    if (depth === LIMITS.valueDepth) {
      throw new MillraceError('NESTING_TOO_DEEP', `A value is nested more than ${LIMITS.valueDepth} levels deep.`);
    }
    if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1, survey);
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
