import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { MillraceError } from '@/lib/errors';
import type { Database } from './database';
import { hasCode, makePrivateFolder } from './disk';
import type { Settings } from './settings';

export interface InstanceLock {
  release(): Promise<void>;
}

/** A server that was just killed may take this long to let go. */
const PATIENCE_MS = 2000;

/** A connection that nothing refers to is closed by the garbage collector, and its lock goes with it. */
const held = new Set<Sqlite.Database>();

function alreadyRunning(place: string, setting: string): MillraceError {
  return new MillraceError(
    'ALREADY_RUNNING',
    `Another Millrace server is using ${place}. Stop it, or give this one its own ${setting}.`,
  );
}

/** Node has no file locks of its own. SQLite's are the operating system's, which end with the process. */
function lockFolder(dataDir: string): () => void {
  const file = new Sqlite(join(dataDir, 'server.lock'), { timeout: PATIENCE_MS });
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    file.close();
    throw hasCode(error, 'SQLITE_BUSY') ? alreadyRunning(`the data folder ${dataDir}`, 'MILLRACE_DATA_DIR') : error;
  }
  held.add(file);
  return () => {
    held.delete(file);
    file.close();
  };
}

/** Makes this process the only server of its data folder and its database, until it releases the lock or dies. */
export async function lockInstance({ dataDir }: Pick<Settings, 'dataDir'>, database: Database): Promise<InstanceLock> {
  await makePrivateFolder(dataDir);
  const unlockFolder = lockFolder(dataDir);
  try {
    const unclaim = await database.claim(PATIENCE_MS);
    if (!unclaim) throw alreadyRunning('this PostgreSQL database', 'DATABASE_URL');
    return { release: () => unclaim().finally(unlockFolder) };
  } catch (error) {
    unlockFolder();
    throw error;
  }
}
