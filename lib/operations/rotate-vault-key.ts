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
import { instancePlaceOf } from '@/lib/services/operator/secrets';
import { placeOf } from '@/lib/services/vault';
import { quoted } from './tables';

interface Row {
  workspaceId: string;
  name: string;
  ciphertext: string;
}

interface Sealed {
  table: string;
  key: (keyof Row)[];
  placeOf(row: Row): string;
  describe(row: Row): string;
}

/** Every table with a column that the vault key seals. */
const SEALED: Sealed[] = [
  {
    table: 'Credential',
    key: ['workspaceId', 'name'],
    placeOf,
    describe: ({ name, workspaceId }) => `The credential ${name} of workspace ${workspaceId}`,
  },
  { table: 'InstanceSecret', key: ['name'], placeOf: instancePlaceOf, describe: ({ name }) => `The console's ${name}` },
];

const ATTEMPTS = 50;

function reseal({ table, key, placeOf, describe }: Sealed, row: Row, from: VaultKey, to: VaultKey): Statement {
  const same = [...key, 'ciphertext' as const];
  const sql = `UPDATE "${table}" SET "ciphertext" = ? WHERE ${same.map((name) => `"${name}" = ?`).join(' AND ')}`;
  try {
    const sealed = seal(to.bytes, unseal(from.bytes, row.ciphertext, placeOf(row)), placeOf(row));
    return { sql, params: [sealed, ...same.map((name) => row[name])], guarded: true };
  } catch (cause) {
    const message = `${describe(row)} is damaged. Enter it again or delete it, then rotate again.`;
    throw new MillraceError('SECRET_UNREADABLE', message, { cause });
  }
}

function noneAdded({ table }: Sealed, rows: Row[], { fingerprint }: VaultKey): Statement {
  const sql = `UPDATE "InstanceSetting" SET "value" = "value" WHERE "value" = ? AND (SELECT COUNT(*) FROM "${table}") = ?`;
  return { sql, params: [fingerprint, rows.length], guarded: true };
}

/** One commit changes every secret and the database's key. It is refused if a secret has changed meanwhile. */
async function changeKey(settings: Settings, sql: Sql, to: VaultKey): Promise<number> {
  const read = async (sealed: Sealed) => ({
    sealed,
    rows: await sql.query<Row>(`SELECT ${quoted(sealed.key)}, "ciphertext" FROM "${sealed.table}"`, []),
  });
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const tables = await Promise.all(SEALED.map(read));
    const count = tables.find(({ sealed }) => sealed.table === 'Credential')?.rows.length ?? 0;
    const from = await findVaultKey(settings, sql);
    if (from.fingerprint === to.fingerprint) return count;
    try {
      const changes = tables.flatMap(({ sealed, rows }) => [
        ...rows.map((row) => reseal(sealed, row, from, to)),
        noneAdded(sealed, rows, to),
      ]);
      await sql.transact([handOverVault(from, to), ...changes]);
      return count;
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
