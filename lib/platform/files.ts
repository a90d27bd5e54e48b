import { open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { MillraceError, notFound } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { type Content, createFile, hasCode, makePrivateFolder } from './disk';
import type { Settings } from './settings';

/** The bytes of workspaces' files. Their names and types are in the database. A missing file is NOT_FOUND. */
export interface FileStore {
  /** Resolves to the size once the file is on disk. Past `maxBytes` it fails with FILE_TOO_LARGE and keeps nothing. */
  put(workspaceId: string, id: string, content: Content, maxBytes?: number): Promise<number>;
  open(workspaceId: string, id: string): Promise<Readable>;
  read(workspaceId: string, id: string): Promise<Buffer>;
}

const ID = /^[\w-]{1,100}$/;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

function explain(error: unknown): never {
  if (hasCode(error, 'ENOENT')) throw notFound('file');
  throw error;
}

/** Removes what a killed process was writing. A recent file may belong to a live one. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(join(folder, name), { force: true });
  }
}

export async function openDiskStore({ dataDir }: Pick<Settings, 'dataDir'>): Promise<FileStore> {
  const root = join(dataDir, 'files');
  const staging = join(root, '.staging');
  await makePrivateFolder(staging);
  await removeAbandoned(staging);

  function pathOf(workspaceId: string, id: string): string {
    if (!ID.test(workspaceId) || !ID.test(id)) throw notFound('file');
    return join(root, workspaceId, id);
  }

  return {
    async put(workspaceId, id, content, maxBytes = LIMITS.fileBytes) {
      const path = pathOf(workspaceId, id);
      let bytes = 0;
      async function* counted() {
        for await (const chunk of content instanceof Uint8Array ? [content] : content) {
          bytes += chunk.byteLength;
          if (bytes > maxBytes) {
            throw new MillraceError('FILE_TOO_LARGE', `The file is larger than the limit of ${formatBytes(maxBytes)}.`);
          }
          yield chunk;
        }
      }
      await makePrivateFolder(dirname(path));
      await createFile(path, counted(), staging);
      return bytes;
    },
    open: async (workspaceId, id) => (await open(pathOf(workspaceId, id)).catch(explain)).createReadStream(),
    read: async (workspaceId, id) => readFile(pathOf(workspaceId, id)).catch(explain),
  };
}
