import { hkdfSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MillraceError } from '@/lib/errors';
import type { Database } from '../database';
import { ensureFile } from '../disk';
import { MIN_KEY_LENGTH, type Settings } from '../settings';
import { newToken } from './tokens';

export interface Keys {
  /** For `seal` and `unseal`. */
  vault: Buffer;
  /** The secret of sign-in cookies. */
  session: string;
}

const FINGERPRINT = 'vaultKeyFingerprint';

const derive = (secret: string, purpose: string) => Buffer.from(hkdfSync('sha256', secret, 'millrace', purpose, 32));

async function readOrCreate(path: string): Promise<string> {
  await ensureFile(path, Buffer.from(`${newToken()}\n`));
  const secret = (await readFile(path, 'utf8')).trim();
  if (secret.length < MIN_KEY_LENGTH) {
    throw new MillraceError('KEY_DAMAGED', `${path} is too short to be a key. Restore it from a backup.`);
  }
  return secret;
}

async function loadVaultKey({ dataDir, vaultKey }: Settings, { sql }: Database): Promise<Buffer> {
  const path = join(dataDir, 'vault.key');
  const remedy = `Restore the original ${path}, or set MILLRACE_VAULT_KEY to its contents.`;
  const readFingerprint = async () =>
    (await sql.query<{ value: string }>('SELECT "value" FROM "InstanceSetting" WHERE "name" = ?', [FINGERPRINT]))[0];

  // A fingerprint is recorded after its key is on disk, so looking in this order is safe beside a first start.
  const recorded = await readFingerprint();
  if (recorded && vaultKey === undefined && !existsSync(path)) {
    throw new MillraceError('VAULT_KEY_MISSING', `The key that encrypts this database's secrets is missing. ${remedy}`);
  }

  const secret = vaultKey ?? (await readOrCreate(path));
  const fingerprint = derive(secret, 'fingerprint').toString('hex');
  if (!recorded) {
    const insert = 'INSERT INTO "InstanceSetting" ("name", "value") VALUES (?, ?) ON CONFLICT DO NOTHING';
    await sql.transact([{ sql: insert, params: [FINGERPRINT, fingerprint] }]);
  }
  if ((recorded ?? (await readFingerprint()))?.value !== fingerprint) {
    const source = vaultKey === undefined ? path : 'MILLRACE_VAULT_KEY';
    throw new MillraceError(
      'VAULT_KEY_MISMATCH',
      `${source} is not the key that encrypts this database's secrets. ${remedy}`,
    );
  }
  return derive(secret, 'vault');
}

/** Keys come from the settings, or else from files in the data folder that the first start makes. */
export async function loadKeys(settings: Settings, database: Database): Promise<Keys> {
  return {
    vault: await loadVaultKey(settings, database),
    session: settings.sessionKey ?? (await readOrCreate(join(settings.dataDir, 'session.key'))),
  };
}
