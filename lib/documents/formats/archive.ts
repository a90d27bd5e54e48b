import { crc32 } from 'node:zlib';
import { unzipSync } from 'fflate';
import { formatBytes, LIMITS } from '@/lib/limits';
import { damaged, tooLarge } from '../errors';
import type { Source } from '../types';

/** The names in a zip file. Nothing is unpacked to learn that it would be too large. */
export function entriesOf({ name, bytes }: Source): string[] {
  const names: string[] = [];
  let size = 0;
  unzipSync(bytes, {
    filter(entry) {
      names.push(entry.name);
      size += entry.originalSize;
      return false;
    },
  });
  if (size > LIMITS.unpackedBytes) throw tooLarge(name, `it unpacks to more than ${formatBytes(LIMITS.unpackedBytes)}`);
  return names;
}

/** Damaged data often unpacks, to other letters. fflate tells no checksums, so each is looked for from the file's end. */
export function unpack({ name, bytes }: Source, isWanted: (path: string) => boolean): Uint8Array[] {
  const contents = Object.values(unzipSync(bytes, { filter: (entry) => isWanted(entry.name.toLowerCase()) }));
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const checksum = Buffer.alloc(4);
  for (const content of contents) {
    checksum.writeUInt32LE(crc32(content));
    if (file.lastIndexOf(checksum) < 0) throw damaged(name);
  }
  return contents;
}
