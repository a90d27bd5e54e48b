import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { MillraceError } from '@/lib/errors';
import { seal, unseal } from '@/lib/platform/crypto';
import { readOrCreateKeyFile } from '@/lib/platform/crypto/key-file';
import {
  deriveVaultKey,
  findVaultKey,
  handOverVault,
  type VaultKey,
  vaultKeyFiles,
} from '@/lib/platform/crypto/vault-key';
import { ConflictError, type Sql, type Statement } from '@/lib/platform/database';
import { syncFolder } from '@/lib/platform/disk';
import { lockFile } from '@/lib/platform/file-lock';
import type { Settings } from '@/lib/platform/settings';
import { placeOf } from '@/lib/services/vault';

interface Row {
  workspaceId: string;
  name: string;
  ciphertext: string;
}

const ATTEMPTS = 50;
const READ = 'SELECT "workspaceId", "name", "ciphertext" FROM "Credential"';
const REPLACE = 'UPDATE "Credential" SET "ciphertext" = ? WHERE "workspaceId" = ? AND "name" = ? AND "ciphertext" = ?';
const NONE_ADDED = `UPDATE "InstanceSetting" SET "value" = "value"
  WHERE "value" = ? AND (SELECT COUNT(*) FROM "Credential") = ?`;

function reseal(row: Row, from: VaultKey, to: VaultKey): Statement {
  const { workspaceId, name, ciphertext } = row;
  try {
    const sealed = seal(to.bytes, unseal(from.bytes, ciphertext, placeOf(row)), placeOf(row));
    return { sql: REPLACE, params: [sealed, workspaceId, name, ciphertext], guarded: true };
  } catch (cause) {
    const message = `The credential ${name} of workspace ${workspaceId} is damaged. Enter it again or delete it, then rotate again.`;
    throw new MillraceError('SECRET_UNREADABLE', message, { cause });
  }
}

/** One commit changes every credential and the database's key. It is refused if a credential has changed meanwhile. */
async function changeKey(settings: Settings, sql: Sql, to: VaultKey): Promise<number> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const rows = await sql.query<Row>(READ, []);
    const from = await findVaultKey(settings, sql);
    if (from.fingerprint === to.fingerprint) return rows.length;
    try {
      const noneAdded = { sql: NONE_ADDED, params: [to.fingerprint, rows.length], guarded: true };
      await sql.transact([handOverVault(from, to), ...rows.map((row) => reseal(row, from, to)), noneAdded]);
      return rows.length;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
    }
  }
  throw new MillraceError(
    'VAULT_BUSY',
    'Credentials keep changing, so the key is as it was. Try again when they rest.',
  );
}

/** Both keys are at hand from before the commit until after it, so a crash loses neither. Running it again finishes. */
export async function rotateVaultKey(settings: Settings, sql: Sql): Promise<{ credentials: number; keyFile?: string }> {
  const { dataDir, vaultKey, nextVaultKey } = settings;
  if (nextVaultKey) return { credentials: await changeKey(settings, sql, deriveVaultKey(nextVaultKey)) };
  if (vaultKey) {
    const message =
      'The vault key comes from MILLRACE_VAULT_KEY, so you choose the new one. Set MILLRACE_NEXT_VAULT_KEY to it on every server, restart them, and run this again with it set.';
    throw new MillraceError('INVALID_SETTING', message);
  }

  const unlock = lockFile(join(dataDir, 'vault.lock'));
  if (!unlock) throw new MillraceError('VAULT_BUSY', 'Another rotation is under way. Wait for it to end.');
  try {
    const { current, next } = vaultKeyFiles(dataDir);
    const credentials = await changeKey(settings, sql, deriveVaultKey(await readOrCreateKeyFile(next)));
    await rename(next, current);
    await syncFolder(dataDir);
    return { credentials, keyFile: current };
  } finally {
    unlock();
  }
}
