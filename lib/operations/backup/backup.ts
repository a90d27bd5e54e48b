import { randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { constants } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { MillraceError } from '@/lib/errors';
import { sealWithPassphrase } from '@/lib/platform/crypto';
import { readKeyFile, SESSION_KEY_FILE } from '@/lib/platform/crypto/key-file';
import { findVaultKey } from '@/lib/platform/crypto/vault-key';
import type { Sql } from '@/lib/platform/database';
import { createFile } from '@/lib/platform/disk';
import { openFileStore } from '@/lib/platform/files';
import type { Settings } from '@/lib/platform/settings';
import { DATABASE_FILE, findEmbedded } from '../instance';
import { type FileTally, readFiles } from '../stored-files';
import { type Member, pack } from './archive';
import { manifestMember } from './manifest';
import { withScratch } from './scratch';
import { archiveKey, sealMembers } from './sealed';

/** One read transaction, which holds up no writer. SQLite's backup API would start again at every commit. */
function takeSnapshot(source: string, target: string): void {
  const connection = new Sqlite(source, { readonly: true });
  try {
    connection.prepare('VACUUM INTO ?').run(target);
  } catch (cause) {
    const message = `The database could not be copied (${(cause as Error).message}). The archive's folder needs room for a copy of it.`;
    throw new MillraceError('BACKUP_FAILED', message, { cause });
  } finally {
    connection.close();
  }
}

/** Without `askPassphrase` the vault key is left out. The archive appears whole or not at all. */
export async function backUp(
  settings: Settings,
  archive: string,
  askPassphrase?: () => Promise<string>,
): Promise<FileTally> {
  if (settings.databaseUrl) {
    const message = 'DATABASE_URL is set, and this command backs up SQLite. Back up PostgreSQL with pg_dump.';
    throw new MillraceError('NOT_EMBEDDED', message);
  }
  const source = findEmbedded(settings.dataDir);
  if (existsSync(archive)) throw new MillraceError('ALREADY_EXISTS', `${archive} exists. Choose another name.`);
  const passphrase = await askPassphrase?.();
  const store = await openFileStore(settings);
  const scratch = join(dirname(archive), `.millrace-backup-${randomUUID()}`);
  const snapshot = join(scratch, DATABASE_FILE);
  const createdAt = new Date().toISOString();
  const tally = { files: 0, missing: 0 };

  // A file is stored before its row and never changes, so the files that the snapshot lists belong with it.
  async function* contents(sql: Pick<Sql, 'query'>): AsyncGenerator<Member> {
    // It signs the links that people have been mailed, and seals the mail that has yet to leave.
    const sessionKey = settings.sessionKey ?? (await readKeyFile(join(settings.dataDir, SESSION_KEY_FILE)));
    if (sessionKey)
      yield { path: SESSION_KEY_FILE, bytes: Buffer.byteLength(sessionKey), content: Buffer.from(sessionKey) };
    for await (const file of readFiles(sql, store, tally)) {
      yield { ...file, path: `files/${file.workspaceId}/${file.id}` };
    }
    yield { path: DATABASE_FILE, bytes: (await stat(snapshot)).size, content: createReadStream(snapshot) };
  }

  async function* members(copy: Sqlite.Database): AsyncGenerator<Member> {
    const sql: Pick<Sql, 'query'> = { query: async (text, params) => copy.prepare(text).all(params) as never };
    const { secret, fingerprint } = await findVaultKey(settings, sql);
    const sealedVaultKey = passphrase ? await sealWithPassphrase(passphrase, secret) : null;
    yield manifestMember({ createdAt, fingerprint, sealedVaultKey });
    yield* sealMembers(contents(sql), archiveKey(secret, createdAt));
  }

  await withScratch(scratch, async () => {
    takeSnapshot(source, snapshot);
    // Not migrated, so that a backup made just before an upgrade can go back to the release before it.
    const copy = new Sqlite(snapshot, { readonly: true });
    await createFile(archive, pack(members(copy), constants.Z_NO_COMPRESSION), scratch).finally(() => copy.close());
  });
  return tally;
}
