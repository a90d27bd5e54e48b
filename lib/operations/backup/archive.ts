import { createReadStream } from 'node:fs';
import { PassThrough, pipeline, Readable } from 'node:stream';
import { pipeline as pipeToEnd } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { Header, Parser, type ReadEntry } from 'tar';
import { MillraceError } from '@/lib/errors';
import type { Content } from '@/lib/platform/disk';

export interface Member {
  path: string;
  bytes: number;
  content: Content;
}

const BLOCK = 512;

export function damaged(reason: string, cause?: unknown): MillraceError {
  const message = `The archive is damaged, cut short or no Millrace backup (${reason}). Nothing was restored. Use another copy.`;
  return new MillraceError('BACKUP_DAMAGED', message, { cause });
}

async function* blocks(members: AsyncIterable<Member>): AsyncGenerator<Uint8Array> {
  const mtime = new Date();
  for await (const { path, bytes, content } of members) {
    const header = Buffer.alloc(BLOCK);
    new Header({ path, size: bytes, type: 'File', mode: 0o600, mtime }).encode(header);
    yield header;
    yield* content instanceof Uint8Array ? [content] : content;
    yield Buffer.alloc((BLOCK - (bytes % BLOCK)) % BLOCK);
  }
  yield Buffer.alloc(2 * BLOCK);
}

/** A .tar.gz as a stream. The library packs only files on a disk, and these may come from a bucket. */
export function pack(members: AsyncIterable<Member>, level = 1): AsyncIterable<Uint8Array> {
  // A failure reaches whoever reads the last stream.
  return pipeline(Readable.from(blocks(members), { objectMode: false }), createGzip({ level }), () => {});
}

/** Each member must be read before the next. The checksum over all of them is known good only when this ends. */
export async function* unpack(archive: string | AsyncIterable<Uint8Array>): AsyncGenerator<Member> {
  const entries = new PassThrough({ objectMode: true });
  const parser = new Parser({ strict: true, onReadEntry: (entry) => entries.write(entry) });
  const stop = new AbortController();
  let current: PassThrough | undefined;
  const source = typeof archive === 'string' ? createReadStream(archive) : archive;
  // The parser can unzip too, but stops at the last member, before the checksum.
  pipeToEnd(source, createGunzip(), parser, { signal: stop.signal }).then(
    () => entries.end(),
    (cause) => {
      if (stop.signal.aborted) return;
      const error = 'syscall' in cause || cause instanceof MillraceError ? cause : damaged(cause.message, cause);
      current?.destroy(error);
      entries.destroy(error);
    },
  );
  try {
    for await (const entry of entries as AsyncIterable<ReadEntry>) {
      if (entry.type !== 'File') throw damaged('it holds something other than files');
      // Unlike an entry, this keeps a failure for a reader who comes later.
      current = entry.pipe(new PassThrough().on('error', () => {}));
      yield { path: entry.path, bytes: entry.size, content: current };
    }
  } finally {
    stop.abort();
  }
}
