import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, MillraceError } from '@/lib/errors';
import type { Bucket } from '../settings';
import { openStaging } from './disk-store';
import { createS3Client, readWhole } from './s3-client';
import { type FileStore, measured, placeOf } from './store';

/** Uses every right that Millrace needs, so that a wrong setting stops the start and not somebody's run. */
async function check(store: FileStore): Promise<void> {
  const [folder, id] = ['start-check', randomUUID()];
  await store.put(folder, id, Buffer.from(id));
  const stored = await store.read(folder, id);
  await store.remove(folder, id);
  // S3 says that an object is missing only to a key that may list the bucket.
  const remains = await store.read(folder, id).catch((error) => {
    if (!hasCode(error, 'NOT_FOUND')) throw error;
  });
  if (String(stored) !== id || remains) {
    throw new MillraceError('FILE_STORE_UNAVAILABLE', 'MILLRACE_S3_URL does not answer as a bucket does. Check it.');
  }
}

export async function openS3Store(dataDir: string, bucket: Bucket): Promise<FileStore> {
  const staging = await openStaging(dataDir);
  const send = createS3Client(bucket);

  const store: FileStore = {
    // S3 wants a size first. By way of the disk, an upload of unknown size needs no memory, can be sent again, and
    // leaves no parts in the bucket when it breaks off.
    async put(workspaceId, id, content, maxBytes) {
      const place = placeOf(workspaceId, id);
      const path = join(staging, randomUUID());
      const counted = measured(content, maxBytes);
      const hash = createHash('sha256');
      async function* hashed() {
        for await (const chunk of counted) {
          hash.update(chunk);
          yield chunk;
        }
      }
      try {
        await writeFile(path, hashed(), { mode: 0o600 });
        const { bytes } = counted;
        await send('PUT', place, { bytes, sha256: hash.digest('hex'), open: () => createReadStream(path) });
        return bytes;
      } finally {
        await rm(path, { force: true });
      }
    },
    open: async (workspaceId, id) => send('GET', placeOf(workspaceId, id)),
    read: async (workspaceId, id) => readWhole(await store.open(workspaceId, id)),
    remove: async (workspaceId, id) => void (await send('DELETE', placeOf(workspaceId, id))),
  };
  await check(store);
  return store;
}
