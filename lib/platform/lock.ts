import { join } from 'node:path';
import { MillraceError } from '@/lib/errors';
import type { Database } from './database';
import { makePrivateFolder } from './disk';
import { lockFile, PATIENCE_MS } from './file-lock';
import type { Settings } from './settings';

export interface InstanceLock {
  release(): Promise<void>;
}

function alreadyRunning(place: string, setting: string): MillraceError {
  return new MillraceError(
    'ALREADY_RUNNING',
    `Another Millrace server is using ${place}. Stop it, or give this one its own ${setting}.`,
  );
}

/** Makes this process the only server of its data folder and its database, until it releases the lock or dies. */
export async function lockInstance(
  { dataDir }: Pick<Settings, 'dataDir'>,
  database: Database,
  ousted?: () => void,
): Promise<InstanceLock> {
  await makePrivateFolder(dataDir);
  const unlockFolder = lockFile(join(dataDir, 'server.lock'));
  if (!unlockFolder) throw alreadyRunning(`the data folder ${dataDir}`, 'MILLRACE_DATA_DIR');
  try {
    const unclaim = await database.claim(PATIENCE_MS, 'sole', ousted);
    if (!unclaim) throw alreadyRunning('this PostgreSQL database', 'DATABASE_URL');
    return { release: () => unclaim().finally(unlockFolder) };
  } catch (error) {
    unlockFolder();
    throw error;
  }
}
