import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { MillraceError } from '@/lib/errors';

const FORMAT = 'v1.';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM. `associatedData` names where the secret belongs, so that a copy in another row cannot be opened. */
export function seal(key: Buffer, plaintext: string, associatedData: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(associatedData));
  const sealed = Buffer.concat([nonce, cipher.update(plaintext, 'utf8'), cipher.final(), cipher.getAuthTag()]);
  return FORMAT + sealed.toString('base64url');
}

export function unseal(key: Buffer, ciphertext: string, associatedData: string): string {
  const sealed = Buffer.from(ciphertext.slice(FORMAT.length), 'base64url');
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(associatedData)).setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch (cause) {
    throw new MillraceError('SECRET_UNREADABLE', 'A stored secret is damaged and cannot be read. Enter it again.', {
      cause,
    });
  }
}
