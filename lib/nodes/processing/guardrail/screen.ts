import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import type { Found, guardrail } from './definition';
import { findInjection } from './injection';
import { findPersonalData } from './personal-data';
import { plain } from './plain';

const MAX_FINDINGS = 1000;

/** Where the character after the first `length` begins, if there is one. An emoji counts once. */
function overflowOf(text: string, length: number): Found[] {
  let start = 0;
  for (let count = 0; count < length && start < text.length; count++)
    start += (text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
  return start < text.length ? [{ kind: 'length', start, end: text.length }] : [];
}

function redact(text: string, findings: Found[]): string {
  const parts = findings.map(
    ({ kind, start }, index) => `${text.slice(findings[index - 1]?.end ?? 0, start)}[${kind.toUpperCase()}]`,
  );
  return parts.join('') + text.slice(findings.at(-1)?.end);
}

export function screen({ text, pii, injection, maxLength }: ConfigOf<typeof guardrail>) {
  const overflow = maxLength === undefined ? [] : overflowOf(text, maxLength);
  if (overflow.length > 0) return { port: 'blocked', text: '', findings: overflow };

  if (text.length > LIMITS.guardedCharacters) {
    const message = `A guardrail reads up to ${LIMITS.guardedCharacters.toLocaleString('en')} characters. Split the text, or set "Longest text".`;
    throw new MillraceError('VALUE_TOO_LARGE', message);
  }

  const { searchable, restore } = plain(text);
  const attempts = injection === 'block' ? findInjection(searchable).map(restore) : [];
  const personal = pii === 'off' ? [] : findPersonalData(searchable).map(restore);
  const findings = [...attempts, ...personal].slice(0, MAX_FINDINGS);
  // An injection is more than the words that gave it away, so none of the text goes on.
  if (attempts.length > 0) return { port: 'blocked', text: '', findings };
  const port = pii === 'block' && personal.length > 0 ? 'blocked' : 'pass';
  return { port, text: redact(text, personal), findings };
}
