import { existsSync, renameSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, MillraceError } from '@/lib/errors';
import { unsealWithPassphrase } from '@/lib/platform/crypto';
import { readOrCreateKeyFile, SESSION_KEY_FILE } from '@/lib/platform/crypto/key-file';
import { deriveVaultKey, vaultKeyFiles } from '@/lib/platform/crypto/vault-key';
import { createFile, makePrivateFolder, syncFolder } from '@/lib/platform/disk';
import { lockFile } from '@/lib/platform/file-lock';
import { openDiskStore, openFileStore } from '@/lib/platform/files';
import { MOVED } from '@/lib/platform/moved';
import type { Settings } from '@/lib/platform/settings';
import { DATABASE_FILE, withDatabase } from '../instance';
import { doubtRuns } from '../restored-runs';
import { copyFiles } from '../stored-files';
import { damaged, type Member, unpack } from './archive';
import { type Manifest, readManifest } from './manifest';
import { withScratch } from './scratch';
import { archiveKey, unsealMembers } from './sealed';

interface Options {
  askPassphrase(): Promise<string>;
  /** The original stopped before the backup and never ran again, so its runs know of all their writes. */
  originalStopped: boolean;
}

export interface Restored {
  createdAt: string;
  files: number;
  /** How many runs will ask before each write. */
  doubtedRuns: number;
}

/** Inside the data folder, which may be a volume of its own. */
const SCRATCH = '.restoring';
const LOCK = 'server.lock';
const FILE = /^files\/([\w-]{1,100})\/([\w-]{1,100})$/;

function notEmpty(dataDir: string): MillraceError {
  const message = `${dataDir} is not empty, and a restore overwrites nothing. Move it aside, or set MILLRACE_DATA_DIR to a new folder.`;
  return new MillraceError('ALREADY_EXISTS', message);
}

async function checkEmpty(dataDir: string): Promise<void> {
  const names = existsSync(dataDir) ? await readdir(dataDir) : [];
  if (names.some((name) => ![SCRATCH, LOCK, 'lost+found'].includes(name))) throw notEmpty(dataDir);
}

/** The vault key that opens the archive: from the settings, or else the archive's own. */
async function openKey(
  { sealedVaultKey, fingerprint }: Manifest,
  { vaultKey, nextVaultKey }: Settings,
  ask: Options['askPassphrase'],
) {
  if (vaultKey) {
    const fitting = [vaultKey, nextVaultKey].find((key) => key && deriveVaultKey(key).fingerprint === fingerprint);
    if (fitting) return fitting;
    const message = "MILLRACE_VAULT_KEY is not this backup's key. Correct it, or unset it to use the archive's key.";
    throw new MillraceError('VAULT_KEY_MISMATCH', message);
  }
  if (!sealedVaultKey) {
    const message = 'This backup was made without its vault key. Set MILLRACE_VAULT_KEY to that key.';
    throw new MillraceError('VAULT_KEY_MISSING', message);
  }
  return unsealWithPassphrase(await ask(), sealedVaultKey).catch((cause) => {
    throw new MillraceError('WRONG_PASSPHRASE', 'The passphrase is wrong. Nothing was restored.', { cause });
  });
}

/** Resolves to the number of files. No path in the archive is used as it stands. */
async function extract(members: AsyncIterable<Member>, dataDir: string): Promise<number> {
  const store = await openDiskStore({ dataDir });
  let files = 0;
  try {
    for await (const { path, bytes, content } of members) {
      const [, workspaceId, id] = FILE.exec(path) ?? [];
      if (workspaceId && id) {
        await store.put(workspaceId, id, content, bytes);
        files++;
      } else if (path === DATABASE_FILE || path === SESSION_KEY_FILE) await createFile(join(dataDir, path), content);
      else throw damaged('it holds an unknown file');
    }
  } catch (error) {
    throw hasCode(error, 'EEXIST') ? damaged('it holds a file twice', error) : error;
  }
  if (!existsSync(join(dataDir, DATABASE_FILE))) throw damaged('it has no database');
  return files;
}

/** Makes the extracted instance ready to start. Resolves to the number of runs that will ask before they write. */
function prepare(staged: Settings, { originalStopped }: Options): Promise<number> {
  return withDatabase(staged, async ({ sql }) => {
    if (staged.bucket) {
      await copyFiles(sql, await openDiskStore(staged), await openFileStore(staged));
      await rm(join(staged.dataDir, 'files'), { recursive: true });
    }
    await sql.transact([{ sql: 'DELETE FROM "InstanceSetting" WHERE "name" = ?', params: [MOVED] }]);
    return originalStopped ? 0 : doubtRuns(sql);
  });
}

/** Builds and checks the whole instance aside, and only then moves it into the empty data folder. */
export async function restore(settings: Settings, archive: string, options: Options): Promise<Restored> {
  const { dataDir, databaseUrl } = settings;
  if (databaseUrl) {
    const message = 'A backup is restored to SQLite. Unset DATABASE_URL, restore, and then run "move database".';
    throw new MillraceError('NOT_EMBEDDED', message);
  }
  await checkEmpty(dataDir);
  const members = unpack(archive);
  const manifest = await readManifest((await members.next()).value);
  const key = await openKey(manifest, settings, options.askPassphrase);

  await makePrivateFolder(dataDir);
  const unlock = lockFile(join(dataDir, LOCK));
  if (!unlock) throw notEmpty(dataDir);
  const scratch = join(dataDir, SCRATCH);
  await rm(scratch, { recursive: true, force: true });
  return withScratch(scratch, async () => {
    const files = await extract(unsealMembers(members, archiveKey(key, manifest.createdAt)), scratch);
    if (!settings.vaultKey) await readOrCreateKeyFile(vaultKeyFiles(scratch).current, key);
    const doubtedRuns = await prepare({ ...settings, dataDir: scratch }, options);

    await checkEmpty(dataDir);
    // In one turn, so that no signal comes between. The database goes last: without it there is no instance.
    for (const name of ['files', 'vault.key', ...(settings.sessionKey ? [] : [SESSION_KEY_FILE]), DATABASE_FILE]) {
      if (existsSync(join(scratch, name))) renameSync(join(scratch, name), join(dataDir, name));
    }
    await syncFolder(dataDir);
    return { createdAt: manifest.createdAt, files, doubtedRuns };
  }).finally(unlock);
}
