import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, MillraceError } from '@/lib/errors';
import type { Sql } from './database';
import type { FileStore } from './files';
import type { Settings } from './settings';

/** The instance setting that a move to PostgreSQL leaves in the SQLite database. */
export const MOVED = 'movedToPostgresql';

export async function hasMoved(sql: Sql): Promise<boolean> {
  return (await sql.query('SELECT 1 FROM "InstanceSetting" WHERE "name" = ?', [MOVED])).length > 0;
}

async function leftFilesBehind({ dataDir }: Settings, sql: Sql, files: FileStore): Promise<boolean> {
  const newest = 'SELECT "id", "workspaceId" FROM "File" ORDER BY "id" DESC LIMIT 1';
  const [file] = await sql.query<{ id: string; workspaceId: string }>(newest, []);
  if (!file || !existsSync(join(dataDir, 'files', file.workspaceId, file.id))) return false;
  return files.read(file.workspaceId, file.id).then(
    () => false,
    (error) => hasCode(error, 'NOT_FOUND') || Promise.reject(error),
  );
}

/** Refuses settings that point at a database that the instance has left, or at a bucket that it has not reached. */
export async function checkWhereabouts(settings: Settings, sql: Sql, files: FileStore): Promise<void> {
  if (await hasMoved(sql)) {
    const message = `The instance in ${settings.dataDir} has moved to PostgreSQL, and this copy would repeat its runs. Set DATABASE_URL.`;
    throw new MillraceError('INSTANCE_MOVED', message);
  }
  if (settings.bucket && (await leftFilesBehind(settings, sql, files))) {
    const message = `MILLRACE_S3_URL is set, but the files are still in ${settings.dataDir}. Run the command "move files" first.`;
    throw new MillraceError('FILES_NOT_MOVED', message);
  }
}
