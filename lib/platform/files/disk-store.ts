import { open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode, notFound } from '@/lib/errors';
import { createFile, makePrivateFolder } from '../disk';
import type { Settings } from '../settings';
import { type FileStore, measured, placeOf } from './store';

/** Each read is a trip to another thread, and Node's 64 KiB makes many of them. */
const READ_BYTES = 512 * 1024;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

function explain(error: unknown): never {
  if (hasCode(error, 'ENOENT')) throw notFound('file');
  throw error;
}

/** The folder for files that are still arriving, cleared of what killed processes left. A recent file may be live. */
export async function openStaging(dataDir: string): Promise<string> {
  const folder = join(dataDir, 'files', '.staging');
  await makePrivateFolder(folder);
  for (const name of await readdir(folder)) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(join(folder, name), { force: true });
  }
  return folder;
}

export async function openDiskStore({ dataDir }: Pick<Settings, 'dataDir'>): Promise<FileStore> {
  const staging = await openStaging(dataDir);
  const pathOf = (workspaceId: string, id: string) => join(dataDir, 'files', placeOf(workspaceId, id));

  return {
    async put(workspaceId, id, content, maxBytes) {
      const path = pathOf(workspaceId, id);
      const counted = measured(content, maxBytes);
      await makePrivateFolder(dirname(path));
      await createFile(path, counted, staging);
      return counted.bytes;
    },
    open: async (workspaceId, id) =>
      (await open(pathOf(workspaceId, id)).catch(explain)).createReadStream({ highWaterMark: READ_BYTES }),
    read: async (workspaceId, id) => readFile(pathOf(workspaceId, id)).catch(explain),
    remove: async (workspaceId, id) => rm(pathOf(workspaceId, id), { force: true }),
  };
}
