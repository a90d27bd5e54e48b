import { MillraceError } from '@/lib/errors';

export function unreadable(code: string, name: string, reason: string): MillraceError {
  return new MillraceError(code, `Cannot read "${name}": ${reason}`);
}

export const damaged = (name: string, detail = 'it is damaged or incomplete') =>
  unreadable('DOCUMENT_DAMAGED', name, `${detail}. Save or download it again.`);

export const locked = (name: string) =>
  unreadable('DOCUMENT_LOCKED', name, 'it is protected by a password. Save a copy without one.');

export const tooLarge = (name: string, detail: string) =>
  unreadable('DOCUMENT_TOO_LARGE', name, `${detail}. Split it into smaller files.`);

export const unsupported = (name: string, detail: string) => unreadable('UNSUPPORTED_FORMAT', name, detail);

export const noText = (name: string, advice = '') => unreadable('NO_TEXT', name, `it holds no text. ${advice}`.trim());
