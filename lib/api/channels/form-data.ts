import type { IncomingHttpHeaders } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';

export interface SentFile {
  name: string;
  mediaType: string;
  content: Buffer;
}

export type Part = [name: string, value: string | SentFile];

const tooMany = (limit: number, what: string) => new MillraceError('BODY_TOO_LARGE', `Send at most ${limit} ${what}.`);

/** The parts of a multipart or URL-encoded body, in order. A file input that was left empty gives none. */
export async function partsOf(headers: IncomingHttpHeaders, bytes: Buffer): Promise<Part[]> {
  const { default: busboy } = await import('busboy');
  const parts: Part[] = [];
  const limits = { fields: LIMITS.deliveryFields, files: LIMITS.deliveryFiles, fieldSize: LIMITS.deliveryBytes };
  await new Promise((resolve, reject) => {
    busboy({ headers, defParamCharset: 'utf8', limits: { ...limits, fieldNameSize: 1000 } })
      .on('field', (name = '', value, { valueTruncated, nameTruncated }) => {
        if (!valueTruncated && !nameTruncated) parts.push([name, value]);
        else
          reject(new MillraceError('BODY_TOO_LARGE', `A field is larger than ${formatBytes(LIMITS.deliveryBytes)}.`));
      })
      .on('file', (field = '', stream, { filename: name = '', mimeType: mediaType }) => {
        const chunks: Buffer[] = [];
        stream.on('error', reject).on('data', (chunk) => chunks.push(chunk));
        stream.on('end', () => {
          if (name || chunks.length > 0) parts.push([field, { name, mediaType, content: Buffer.concat(chunks) }]);
        });
      })
      .on('fieldsLimit', () => reject(tooMany(limits.fields, 'fields')))
      .on('filesLimit', () => reject(tooMany(limits.files, 'files')))
      .on('error', reject)
      .on('close', resolve)
      .end(bytes);
  }).catch((cause) => {
    const message = 'The body is not a whole form, sent as multipart/form-data or URL-encoded.';
    throw cause instanceof MillraceError ? cause : new MillraceError('INVALID_REQUEST', message, { cause });
  });
  return parts;
}

/** A name that comes more than once gives a list. */
export function byName<Value>(pairs: Iterable<readonly [string, Value]>): Record<string, Value | Value[]> {
  const lists = new Map<string, Value[]>();
  for (const [name, value] of pairs) if (!lists.get(name)?.push(value)) lists.set(name, [value]);
  return Object.fromEntries([...lists].map(([name, list]) => [name, list.length > 1 ? list : (list[0] as Value)]));
}
