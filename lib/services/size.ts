import { MillraceError } from '@/lib/errors';
import { formatBytes } from '@/lib/limits';

/** Gives the text back if it is small enough to store. */
export function withinSize(text: string, maxBytes: number, kind: string): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  throw new MillraceError('VALUE_TOO_LARGE', `The ${kind} is larger than the limit of ${formatBytes(maxBytes)}.`);
}
