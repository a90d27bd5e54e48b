import { unzipSync } from 'fflate';
import { formatBytes, LIMITS } from '@/lib/limits';
import { tooLarge } from '../errors';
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

export function entryOf({ bytes }: Source, path: string): Uint8Array | undefined {
  return Object.values(unzipSync(bytes, { filter: ({ name }) => name.toLowerCase() === path.toLowerCase() }))[0];
}
