import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { MillraceError } from '@/lib/errors';

const FORMAT = 'v1.';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM. `associatedData` names where the secret belongs, so that a copy in another row cannot be opened. */
export function sealBytes(key: Buffer, plain: Uint8Array, associatedData: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(associatedData));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Gives nothing if they were changed, or sealed with another key or for another place. */
export function unsealBytes(key: Buffer, sealed: Buffer, associatedData: string): Buffer | undefined {
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(associatedData)).setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    return undefined;
  }
}

export const seal = (key: Buffer, plaintext: string, associatedData: string) =>
  FORMAT + sealBytes(key, Buffer.from(plaintext), associatedData).toString('base64url');

export function unseal(key: Buffer, ciphertext: string, associatedData: string): string {
  const plain = unsealBytes(key, Buffer.from(ciphertext.slice(FORMAT.length), 'base64url'), associatedData);
  if (plain) return plain.toString();
  throw new MillraceError('SECRET_UNREADABLE', 'A stored secret is damaged and cannot be read. Enter it again.');
}
