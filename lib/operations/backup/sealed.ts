// An archive within the archive, in parts that the vault key seals. So what protects that key protects everything.
import { hkdfSync } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { sealBytes, unsealBytes } from '@/lib/platform/crypto/seal';
import { damaged, type Member, pack, unpack } from './archive';

const PART_BYTES = 1024 * 1024;

/** Each archive has its own, so that no part of one fits into another. */
export const archiveKey = (vaultSecret: string, createdAt: string) =>
  Buffer.from(hkdfSync('sha256', vaultSecret, createdAt, 'backup', 32));

const pathOf = (index: number) => `sealed/${index}`;

export async function* sealMembers(members: AsyncIterable<Member>, key: Buffer): AsyncGenerator<Member> {
  const held: Uint8Array[] = [];
  let [index, heldBytes] = [0, 0];
  function part(): Member {
    const path = pathOf(index++);
    const content = sealBytes(key, Buffer.concat(held.splice(0)), path);
    heldBytes = 0;
    return { path, bytes: content.length, content };
  }
  for await (const piece of pack(members)) {
    held.push(piece);
    heldBytes += piece.length;
    if (heldBytes >= PART_BYTES) yield part();
  }
  yield part();
}

async function* opened(parts: AsyncIterable<Member>, key: Buffer): AsyncGenerator<Buffer> {
  let index = 0;
  for await (const { path, bytes, content } of parts) {
    if (path !== pathOf(index++) || bytes > 2 * PART_BYTES) throw damaged('it holds an unknown file');
    const plain = unsealBytes(key, await buffer(Readable.from(content)), path);
    if (!plain) throw damaged('a part of it was changed');
    yield plain;
  }
}

/** Missing last parts show as an inner archive that is cut short. */
export const unsealMembers = (parts: AsyncIterable<Member>, key: Buffer) => unpack(opened(parts, key));
