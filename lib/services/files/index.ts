import type { Readable } from 'node:stream';
import { notFound } from '@/lib/errors';
import type { FileReference } from '@/lib/graph/file-reference';
import type { Sql } from '@/lib/platform/database';
import type { Content } from '@/lib/platform/disk';
import type { FileStore } from '@/lib/platform/files';
import { newId } from '@/lib/platform/ids';
import type { Store } from '../store';

const INSERT = `INSERT INTO "File" ("id", "workspaceId", "name", "mediaType", "bytes", "createdAt")
  VALUES (?, ?, ?, ?, ?, ?)`;
const MAX_NAME_LENGTH = 255;
const MEDIA_TYPE = /^[\w.+-]{1,127}\/[\w.+-]{1,127}(?=\s*(;|$))/;

/** Names and types come from uploads and from other servers, and end up in headers. */
function describe(name: string, mediaType: string) {
  return {
    name: name.slice(-MAX_NAME_LENGTH).replace(/[\p{Cc}\p{Cs}/\\]/gu, '_') || 'file',
    mediaType: MEDIA_TYPE.exec(mediaType)?.[0].toLowerCase() ?? 'application/octet-stream',
  };
}

/** Steps save files, so this speaks plain SQL. */
export function createFiles(store: Store, sql: Sql, disk: FileStore) {
  const { workspaceId } = store;

  async function find(id: string): Promise<FileReference> {
    const [file] = await store.select<FileReference>('File', '"id", "name", "mediaType", "bytes"', '"id" = ?', [id]);
    if (!file) throw notFound('file');
    return file;
  }

  return {
    find,

    async read(id: string): Promise<FileReference & { content: Uint8Array }> {
      return { ...(await find(id)), content: await disk.read(workspaceId, id) };
    },

    async open(id: string): Promise<FileReference & { content: Readable }> {
      return { ...(await find(id)), content: await disk.open(workspaceId, id) };
    },

    async save(name: string, mediaType: string, content: Content): Promise<FileReference> {
      const id = newId('file');
      const reference = { id, ...describe(name, mediaType), bytes: await disk.put(workspaceId, id, content) };
      const params = [id, workspaceId, reference.name, reference.mediaType, reference.bytes, new Date()];
      await sql.transact([{ sql: INSERT, params }]);
      return reference;
    },
  };
}
