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

/** Any number of processes may have the same installation open. A server also takes `lockInstance`. */
export async function openPlatform(env: Environment): Promise<Platform> {
  const settings = readSettings(env);
  const database = await openDatabase(settings);
  try {
    const keys = await loadKeys(settings, database);
    const files = await openFileStore(settings);
    await checkWhereabouts(settings, database.sql, files);
    return { settings, log: createLog(settings), database, keys, files, close: () => database.close() };
  } catch (error) {
    await database.close();
    throw error;
  }
}
