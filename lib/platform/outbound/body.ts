import { pipeline, type Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';

const DECODERS = new Map<string | undefined, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export function tooLarge(host: string): MillraceError {
  const limit = formatBytes(LIMITS.responseBytes);
  return new MillraceError('RESPONSE_TOO_LARGE', `The answer from ${host} is larger than ${limit}. Ask it for less.`);
}

export function decompressed(raw: Readable, encoding: string | undefined, host: string): Readable {
  const decoder = DECODERS.get(encoding?.toLowerCase())?.();
  if (!decoder) return raw;
  let bytes = 0;
  const counted = new Transform({
    transform(chunk: Buffer, _, done) {
      bytes += chunk.length;
      done(bytes > LIMITS.responseBytes ? tooLarge(host) : null, chunk);
    },
  });
  decoder.on('error', (cause) => {
    if (raw.errored) return void counted.destroy(raw.errored);
    const message = `The answer from ${host} says that it is compressed, and cannot be decompressed.`;
    counted.destroy(new UnansweredError('INVALID_RESPONSE', message, cause));
  });
  // Whoever reads the last stream meets the error.
  return pipeline(raw, decoder, counted, () => {});
}

/** Events cost a fraction of what `node:stream/consumers` does, which builds a Blob. */
export function readBody(body: Readable): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (body.errored) return reject(body.errored);
    const chunks: Buffer[] = [];
    body
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('end', () => resolve(Buffer.concat(chunks)))
      .on('error', reject);
  });
}
