import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';

const compiled = new LRUCache<string, RE2JS>({ max: 100, memoMethod: compile });

function compile(pattern: string): RE2JS {
  if (pattern.length > LIMITS.patternCharacters) {
    throw new MillraceError('INVALID_PATTERN', `A pattern is longer than ${LIMITS.patternCharacters} characters.`);
  }
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern));
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message.replace('error parsing regexp: ', '') : cause;
    const message = `The pattern /${pattern}/ cannot be used: ${reason}. Write it without lookarounds or backreferences.`;
    throw new MillraceError('INVALID_PATTERN', message, { cause });
  }
}

/** A tenant's regular expression, as one that runs in linear time. Throws `INVALID_PATTERN`. */
export function compilePattern(pattern: string): RE2JS {
  return compiled.memo(pattern);
}

/** Whether the pattern matches anywhere in the text. Throws `INVALID_PATTERN`. */
export function matchesPattern(pattern: string, text: string): boolean {
  return compilePattern(pattern).test(text);
}
