import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, open, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode } from '@/lib/errors';

export type Content = Uint8Array | AsyncIterable<Uint8Array>;

export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}

/** Makes a folder, and any missing above it, that only this user can enter. `path` is absolute. */
export async function makePrivateFolder(path: string): Promise<void> {
  const topmost = await mkdir(path, { recursive: true, mode: 0o700 });
  if (topmost === undefined) return;
  for (let made = path; made.length >= topmost.length; made = dirname(made)) await syncFolder(dirname(made));
}

/**
 * The file appears whole and synced, or not at all. It never replaces another: that fails with EEXIST.
 * Until it is whole it lies in `stagingFolder`, which must be on the same file system.
 */
export async function createFile(path: string, content: Content, stagingFolder = dirname(path)): Promise<void> {
  const partial = join(stagingFolder, `${randomUUID()}.partial`);
  try {
    const file = await open(partial, 'wx', 0o600);
    await writeFile(file, content)
      .then(() => file.sync())
      .finally(() => file.close());
    await link(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
  await syncFolder(dirname(path));
}

/** Leaves a file that exists alone, also one that another process makes at the same moment. */
export async function ensureFile(path: string, content: Content): Promise<void> {
  if (existsSync(path)) return;
  await makePrivateFolder(dirname(path));
  await createFile(path, content).catch((error) => {
    if (!hasCode(error, 'EEXIST')) throw error;
  });
}
