import { hash, randomBytes } from 'node:crypto';

/** 256 random bits, safe in a URL or a header. */
export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** What is stored in a token's place. A token is too random to guess, so a fast hash is enough. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}
