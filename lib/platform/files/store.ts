import type { Readable } from 'node:stream';
import { MillraceError, notFound } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { Content } from '../disk';

/** The bytes of workspaces' files. Their names and types are in the database. A missing file is NOT_FOUND. */
export interface FileStore {
  /** Resolves to the size once the file is stored. Past `maxBytes` it fails with FILE_TOO_LARGE and keeps nothing. */
  put(workspaceId: string, id: string, content: Content, maxBytes?: number): Promise<number>;
  open(workspaceId: string, id: string): Promise<Readable>;
  read(workspaceId: string, id: string): Promise<Buffer>;
  /** A file that is gone already is no fault. */
  remove(workspaceId: string, id: string): Promise<void>;
}

const ID = /^[\w-]{1,100}$/;

/** Where a file lies within a store. No id can lead out of its workspace. */
export function placeOf(workspaceId: string, id: string): string {
  if (!ID.test(workspaceId) || !ID.test(id)) throw notFound('file');
  return `${workspaceId}/${id}`;
}

/** Passes the content on, counts it, and stops it at the limit. */
export function measured(content: Content, maxBytes: number = LIMITS.fileBytes) {
  return {
    bytes: 0,
    async *[Symbol.asyncIterator]() {
      for await (const chunk of content instanceof Uint8Array ? [content] : content) {
        this.bytes += chunk.byteLength;
        if (this.bytes > maxBytes) {
          throw new MillraceError('FILE_TOO_LARGE', `The file is larger than the limit of ${formatBytes(maxBytes)}.`);
        }
        yield chunk;
      }
    },
  };
}
