import type { Readable } from 'node:stream';
import { hasCode, MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Sql } from '@/lib/platform/database';
import type { FileStore } from '@/lib/platform/files';
import { walk } from './walk';

export interface StoredFile {
  id: string;
  workspaceId: string;
  bytes: number;
  createdAt: number;
}

export interface FileTally {
  files: number;
  /** Listed in the database, but not in the store. */
  missing: number;
}

export const walkFiles = (sql: Pick<Sql, 'query'>) =>
  walk<StoredFile>(sql, { table: 'File', key: ['id'], columns: ['workspaceId', 'bytes', 'createdAt'] });

export async function* whole({ id, bytes }: StoredFile, content: Readable): AsyncGenerator<Uint8Array> {
  let count = 0;
  for await (const chunk of content) {
    count += chunk.length;
    yield chunk;
  }
  if (count === bytes) return;
  const message = `The file ${id} has ${count} bytes in its store, and should have ${bytes}. Put it right or remove it.`;
  throw new MillraceError('DAMAGED_FILE', message);
}

/** Every file that the database lists and the store has, one at a time. A content of the wrong size fails at its end. */
export async function* readFiles(sql: Pick<Sql, 'query'>, store: FileStore, tally: FileTally) {
  for await (const { rows } of walkFiles(sql)) {
    for (const file of rows) {
      const content = await store.open(file.workspaceId, file.id).catch((error) => {
        if (!hasCode(error, 'NOT_FOUND')) throw error;
      });
      tally[content ? 'files' : 'missing']++;
      if (content) yield { ...file, content: whole(file, content) };
    }
  }
}

/** Into a bucket, which checks each file against its hash and takes one that it has already. */
export async function copyFiles(sql: Sql, from: FileStore, bucket: FileStore): Promise<FileTally> {
  const tally = { files: 0, missing: 0 };
  for await (const { workspaceId, id, content, bytes } of readFiles(sql, from, tally)) {
    await bucket.put(workspaceId, id, content, Math.max(bytes, LIMITS.fileBytes));
  }
  return tally;
}
