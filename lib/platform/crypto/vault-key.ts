import { hkdfSync } from 'node:crypto';
import { join } from 'node:path';
import { hasCode, MillraceError } from '@/lib/errors';
import { ConflictError, type Sql, type Statement } from '../database';
import type { Settings } from '../settings';
import { readKeyFile, readOrCreateKeyFile } from './key-file';
import { seal, unseal } from './seal';

type VaultSettings = Pick<Settings, 'dataDir' | 'vaultKey' | 'nextVaultKey'>;

export interface VaultKey {
  /** As the operator has it. */
  secret: string;
  /** For `seal` and `unseal`. */
  bytes: Buffer;
  /** What the database remembers of it. */
  fingerprint: string;
}

const FINGERPRINT = 'vaultKeyFingerprint';

export function deriveVaultKey(secret: string): VaultKey {
  const derive = (purpose: string) => Buffer.from(hkdfSync('sha256', secret, 'millrace', purpose, 32));
  return { secret, bytes: derive('vault'), fingerprint: derive('fingerprint').toString('hex') };
}

/** `next` exists from the start of a rotation until it replaces `current`. */
export function vaultKeyFiles(dataDir: string) {
  return { current: join(dataDir, 'vault.key'), next: join(dataDir, 'vault.key.next') };
}

/** Fails its transaction unless `from` is the database's key, and makes all others that begin with it take turns. */
export function handOverVault(from: VaultKey, to: VaultKey): Statement {
  const sql = 'UPDATE "InstanceSetting" SET "value" = ? WHERE "name" = ? AND "value" = ?';
  return { sql, params: [to.fingerprint, FINGERPRINT, from.fingerprint], guarded: true };
}

async function recordedFingerprint(sql: Pick<Sql, 'query'>): Promise<string | undefined> {
  const read = 'SELECT "value" FROM "InstanceSetting" WHERE "name" = ?';
  return (await sql.query<{ value: string }>(read, [FINGERPRINT]))[0]?.value;
}

/** A fingerprint is recorded after its key is on disk, so first starts can race. */
async function recordFirstKey({ dataDir, vaultKey }: VaultSettings, sql: Sql): Promise<void> {
  const secret = vaultKey ?? (await readOrCreateKeyFile(vaultKeyFiles(dataDir).current));
  const insert = 'INSERT INTO "InstanceSetting" ("name", "value") VALUES (?, ?) ON CONFLICT DO NOTHING';
  await sql.transact([{ sql: insert, params: [FINGERPRINT, deriveVaultKey(secret).fingerprint] }]);
}

/** Of the keys at hand, the one that the database names. So a rotation can be cut short at any point. */
export async function findVaultKey(settings: VaultSettings, sql: Pick<Sql, 'query'>): Promise<VaultKey> {
  const { dataDir, vaultKey, nextVaultKey } = settings;
  const files = vaultKeyFiles(dataDir);
  const fingerprint = await recordedFingerprint(sql);
  // In this order, a file that is renamed meanwhile is seen under one of its names.
  const secrets = [nextVaultKey, await readKeyFile(files.next), vaultKey ?? (await readKeyFile(files.current))];
  const keys = secrets.flatMap((secret) => (secret ? deriveVaultKey(secret) : []));
  const found = keys.find((key) => key.fingerprint === fingerprint);
  if (found) return found;

  const remedy = `Put that key in ${files.current}, or set MILLRACE_VAULT_KEY to it. After a rotation it is the new one.`;
  if (keys.length === 0) {
    throw new MillraceError('VAULT_KEY_MISSING', `The key that encrypts this database's secrets is missing. ${remedy}`);
  }
  const source = vaultKey === undefined ? files.current : 'MILLRACE_VAULT_KEY';
  const message = `${source} is not the key that encrypts this database's secrets. ${remedy}`;
  throw new MillraceError('VAULT_KEY_MISMATCH', message);
}

/** Seals and opens secrets, and follows a rotation that another process makes. `place` is where a secret belongs. */
export interface VaultCipher {
  /** Runs the statement that stores the ciphertext, and never under a key that has been replaced. */
  store(plaintext: string, place: string, write: (ciphertext: string) => Statement): Promise<void>;
  /** Calls `read` again if the key changes under it. */
  load(place: string, read: () => Promise<string | undefined>): Promise<string | undefined>;
}

export async function openVaultCipher(settings: VaultSettings, sql: Sql): Promise<VaultCipher> {
  if (!(await recordedFingerprint(sql))) await recordFirstKey(settings, sql);
  let latest = await findVaultKey(settings, sql);

  async function withKey<T>(use: (key: VaultKey) => Promise<T>): Promise<T> {
    const key = latest;
    try {
      return await use(key);
    } catch (error) {
      const mayBeStale = error instanceof ConflictError || hasCode(error, 'SECRET_UNREADABLE');
      if (!mayBeStale || (await recordedFingerprint(sql)) === key.fingerprint) throw error;
      latest = await findVaultKey(settings, sql).catch((cause) => {
        const message = 'The vault key was rotated, and this server lacks the new one. Restart it with that key.';
        throw hasCode(cause, 'VAULT_KEY_MISSING', 'VAULT_KEY_MISMATCH')
          ? new MillraceError('VAULT_KEY_MISMATCH', message, { cause })
          : cause;
      });
      return withKey(use);
    }
  }

  return {
    store: (plaintext, place, write) =>
      withKey((key) => sql.transact([handOverVault(key, key), write(seal(key.bytes, plaintext, place))])),
    load: (place, read) =>
      withKey(async (key) => {
        const ciphertext = await read();
        return ciphertext && unseal(key.bytes, ciphertext, place);
      }),
  };
}
