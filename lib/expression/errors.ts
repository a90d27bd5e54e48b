import { getLineInfo } from 'acorn';
import { MillraceError } from '../errors';

export function excerpt(source: string): string {
  const line = source.slice(0, 200).trim().replace(/\s+/g, ' ');
  return line.length > 80 ? `${line.slice(0, 80)}…` : line;
}

/** A compile error at an offset of the whole text. */
export function invalid(text: string, offset: number, problem: string): MillraceError {
  const { line, column } = getLineInfo(text, offset);
  const place = `${line > 1 ? `line ${line}, ` : ''}column ${column + 1}`;
  const near = excerpt(text.slice(offset, offset + 30));
  return new MillraceError('INVALID_EXPRESSION', `At ${place}${near && `, near \`${near}\``}: ${problem}`, {
    details: { offset },
  });
}

/** A fault that is met where the expression's source is not at hand. `explain` adds it. */
export class Fault extends Error {
  readonly code: string;

  constructor(problem: string, code: 'EXPRESSION_FAILED' | 'EXPRESSION_TOO_COSTLY' = 'EXPRESSION_FAILED') {
    super(problem);
    this.code = code;
  }
}

export function explain(error: unknown, source: string): unknown {
  return error instanceof Fault ? new MillraceError(error.code, `In \`${excerpt(source)}\`: ${error.message}`) : error;
}

export function missingValue(source: string): MillraceError {
  return new MillraceError('MISSING_VALUE', `${excerpt(source)} has no value. Add ?? "" to allow that.`);
}

export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}
