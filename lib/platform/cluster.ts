import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MillraceError } from '@/lib/errors';
import type { Database } from './database';
import { ensureFile } from './disk';
import { PATIENCE_MS } from './file-lock';
import { newId } from './ids';
import type { InstanceLock } from './lock';
import type { Settings } from './settings';

const FOLDER = 'sharedFolder';

/** A process with a folder of its own would store files that the others cannot read, and sign cookies that they refuse. */
async function checkSharedFolder({ dataDir }: Settings, { sql }: Database): Promise<void> {
  const path = join(dataDir, 'folder.id');
  await ensureFile(path, Buffer.from(newId('folder')));
  const own = await readFile(path, 'utf8');
  const [first] = await sql.mutate<{ value: string }>(
    `INSERT INTO "InstanceSetting" ("name", "value") VALUES (?, ?)
      ON CONFLICT ("name") DO UPDATE SET "name" = "excluded"."name" RETURNING "value"`,
    [FOLDER, own],
  );
  if (first?.value === own) return;
  throw new MillraceError(
    'INVALID_SETTING',
    `${dataDir} is not the data folder of this database's other processes. Share theirs, or give them all MILLRACE_S3_URL and MILLRACE_SESSION_KEY.`,
  );
}

/** Makes this process one of any number of servers on its database. */
export async function joinCluster(settings: Settings, database: Database, ousted?: () => void): Promise<InstanceLock> {
  if (!settings.bucket || !settings.sessionKey) await checkSharedFolder(settings, database);
  const release = await database.claim(PATIENCE_MS, 'shared', ousted);
  if (release) return { release };
  const message = 'A Millrace server without Inngest is using this PostgreSQL database. Stop it first.';
  throw new MillraceError('ALREADY_RUNNING', message);
}
