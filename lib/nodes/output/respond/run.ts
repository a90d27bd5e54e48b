import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { implement } from '../../runner';
import { headerFaults, respond } from './definition';

/** It only records the answer. Whoever holds the request reads that from the journal, in any process. */
export const runRespond = implement(respond, ({ status, headers, body }) => {
  const [fault] = headerFaults(headers);
  if (fault) throw new MillraceError(fault.code, fault.message);
  const entries = Object.entries(headers);
  const [name] =
    entries.find(([, value]) => value.length > LIMITS.respondHeaderCharacters || /[^ -~]/.test(value)) ?? [];
  if (name !== undefined) {
    const message = `The header "${name}" must be one line of at most ${LIMITS.respondHeaderCharacters} ASCII characters. Encode its value.`;
    throw new MillraceError('INVALID_PARAMETER', message);
  }
  return { status, headers: Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase(), value])), body };
});
