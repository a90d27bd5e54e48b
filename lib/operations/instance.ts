import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, MillraceError } from '@/lib/errors';
import { type Database, openDatabase } from '@/lib/platform/database';
import { lockInstance } from '@/lib/platform/lock';
import type { Settings } from '@/lib/platform/settings';

export const DATABASE_FILE = 'millrace.db';

/** The path of the folder's database. Opening one would create it, and a mistyped folder must not pass for an instance. */
export function findEmbedded(dataDir: string): string {
  const path = join(dataDir, DATABASE_FILE);
  if (existsSync(path)) return path;
  throw new MillraceError('NO_INSTANCE', `There is no SQLite database in ${dataDir}. Check MILLRACE_DATA_DIR.`);
}

/** Without `databaseUrl`, the SQLite database in the folder. */
export async function withDatabase<T>(
  where: Parameters<typeof openDatabase>[0],
  use: (database: Database) => Promise<T>,
): Promise<T> {
  const database = await openDatabase(where);
  return use(database).finally(database.close);
}

/** Takes the server's place for as long as the work lasts. */
export function whileStopped<T>(settings: Settings, use: (database: Database) => Promise<T>): Promise<T> {
  return withDatabase(settings, async (database) => {
    const lock = await lockInstance(settings, database).catch((cause) => {
      if (!hasCode(cause, 'ALREADY_RUNNING')) throw cause;
      const message = 'A server is using the data folder or the database. Stop it, and run this again.';
      throw new MillraceError('ALREADY_RUNNING', message, { cause });
    });
    return use(database).finally(lock.release);
  });
}
