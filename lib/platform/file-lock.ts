import Sqlite from 'better-sqlite3';
import { hasCode } from '@/lib/errors';

/** A process that was just killed may take this long to let go. */
export const PATIENCE_MS = 2000;

/** A connection that nothing refers to is closed by the garbage collector, and its lock goes with it. */
const held = new Set<Sqlite.Database>();

/**
 * Gives the way to unlock, or nothing if another process keeps the lock. Node has no file locks of its own. SQLite's
 * are the operating system's, which end with the process.
 */
export function lockFile(path: string): (() => void) | undefined {
  const file = new Sqlite(path, { timeout: PATIENCE_MS });
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    file.close();
    if (hasCode(error, 'SQLITE_BUSY')) return undefined;
    throw error;
  }
  held.add(file);
  return () => {
    held.delete(file);
    file.close();
  };
}
