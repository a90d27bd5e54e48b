import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { seal, unseal } from './seal';

interface Cost {
  N: number;
  r: number;
  p: number;
}

/** 32 MiB a hash. A stored hash names its own cost, so this can rise. */
const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };
/** 128 MiB. What is sealed with it does not name its cost, so a change needs a new backup format. */
const PASSPHRASE_COST: Cost = { N: 2 ** 17, r: 8, p: 1 };
const HASH_BYTES = 32;
const STORED = /^scrypt\$(\d+)\$(\d+)\$(\d+)\$([\w-]+)\$([\w-]{43})$/;

function derive(password: string, salt: string, cost: Cost): Promise<Buffer> {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose the same accented letter.
    scrypt(password.normalize('NFKC'), salt, HASH_BYTES, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  const hash = await derive(password, salt, COST);
  return ['scrypt', COST.N, COST.r, COST.p, salt, hash.toString('base64url')].join('$');
}

export async function verifyPassword(password: string, stored: string): Promise<boolean> {
  const [, N, r, p, salt, hash] = STORED.exec(stored) ?? [];
  if (salt === undefined || hash === undefined) return false;
  const actual = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(actual, Buffer.from(hash, 'base64url'));
}

export async function sealWithPassphrase(passphrase: string, plaintext: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return `${salt}$${seal(await derive(passphrase, salt, PASSPHRASE_COST), plaintext, salt)}`;
}

/** Fails with SECRET_UNREADABLE for a wrong passphrase. */
export async function unsealWithPassphrase(passphrase: string, sealed: string): Promise<string> {
  const [salt = '', ciphertext = ''] = sealed.split('$');
  return unseal(await derive(passphrase, salt, PASSPHRASE_COST), ciphertext, salt);
}
