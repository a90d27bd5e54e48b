import { hasCode, MillraceError } from '@/lib/errors';
import { type Keys, loadKeys } from './crypto';
import { type Database, openDatabase } from './database';
import { type FileStore, openFileStore } from './files';
import { createLog, type Log } from './log';
import { checkWhereabouts } from './moved';
import { type Environment, readSettings, type Settings } from './settings';

export interface Platform {
  settings: Settings;
  log: Log;
  database: Database;
  keys: Keys;
  files: FileStore;
  close(): Promise<void>;
}

function explainRefusal(error: unknown, { dataDir }: Settings): never {
  if (!hasCode(error, 'EACCES') && !hasCode(error, 'EROFS')) throw error;
  const message = `Millrace cannot use the data folder ${dataDir} (${(error as Error).message}). Run it as that folder's owner, or set MILLRACE_DATA_DIR to another.`;
  throw new MillraceError('INVALID_SETTING', message, { cause: error });
}

/** Any number of processes may have the same installation open. A server also takes `lockInstance`. */
export async function openPlatform(env: Environment): Promise<Platform> {
  const settings = readSettings(env);
  const database = await openDatabase(settings).catch((error) => explainRefusal(error, settings));
  try {
    const keys = await loadKeys(settings, database);
    const files = await openFileStore(settings);
    await checkWhereabouts(settings, database.sql, files);
    return { settings, log: createLog(settings), database, keys, files, close: () => database.close() };
  } catch (error) {
    await database.close();
    explainRefusal(error, settings);
  }
}
