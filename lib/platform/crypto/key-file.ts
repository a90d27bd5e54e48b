import { readFile } from 'node:fs/promises';
import { hasCode, MillraceError } from '@/lib/errors';
import { ensureFile } from '../disk';
import { MIN_KEY_LENGTH } from '../settings';
import { newToken } from './tokens';

export const SESSION_KEY_FILE = 'session.key';

async function read(path: string): Promise<string> {
  const secret = (await readFile(path, 'utf8')).trim();
  if (secret.length < MIN_KEY_LENGTH) {
    throw new MillraceError('KEY_DAMAGED', `${path} is too short to be a key. Restore it from a backup.`);
  }
  return secret;
}

export function readKeyFile(path: string): Promise<string | undefined> {
  return read(path).catch((error) => (hasCode(error, 'ENOENT') ? undefined : Promise.reject(error)));
}

export async function readOrCreateKeyFile(path: string, secret = newToken()): Promise<string> {
  await ensureFile(path, Buffer.from(`${secret}\n`));
  return read(path);
}
