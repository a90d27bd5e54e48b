import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** 256 random bits, safe in a URL or a header. */
export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** What is stored in a token's place. A token is too random to guess, so a fast hash is enough. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}

/** A token that only the key's holder can make from this text. Where a key has several uses, the text names one. */
export function sign(key: string, text: string): string {
  return createHmac('sha256', key).update(text).digest('base64url');
}

/** Takes the same time wherever the two differ. */
export function isSameToken(given: string, wanted: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', wanted, 'buffer'));
}
