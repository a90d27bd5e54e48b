import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream';
import busboy from 'busboy';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { bodyCutShort, bodyTooLarge } from './body';

interface Upload {
  name: string;
  mediaType: string;
  content: AsyncIterable<Uint8Array>;
}

/** Room for the form around the file. */
const MAX_BYTES = LIMITS.fileBytes + LIMITS.publicRequestBytes;

function malformed(cause?: unknown): MillraceError {
  if (cause instanceof MillraceError) return cause;
  const message = 'Send a whole multipart/form-data body with a file in its field "file", as curl -F file=@PATH does.';
  return new MillraceError('INVALID_REQUEST', message, { details: { field: 'file' }, cause });
}

async function* explained(content: AsyncIterable<Uint8Array>) {
  try {
    yield* content;
  } catch (error) {
    throw malformed(error);
  }
}

function openForm(incoming: IncomingMessage) {
  try {
    return busboy({ headers: incoming.headers, defParamCharset: 'utf8', limits: { fields: 0 } });
  } catch (error) {
    throw malformed(error);
  }
}

/** Streams the first file of the form's field `file` to `use`. */
export async function receiveUpload<Result>(
  incoming: IncomingMessage,
  use: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  if (Number(incoming.headers['content-length']) > MAX_BYTES) throw bodyTooLarge(LIMITS.fileBytes);
  const form = openForm(incoming);
  let bytes = 0;
  let isTaken = false;

  const upload = new Promise<Upload>((resolve, reject) => {
    form.on('file', (field, content, { filename = '', mimeType }) => {
      // Whoever reads the content meets its error there. Unheard, the event would end the process.
      content.on('error', () => {});
      if (field !== 'file' || isTaken) {
        content.resume();
        return;
      }
      isTaken = true;
      resolve({ name: filename, mediaType: mimeType, content: explained(content) });
    });
    form.on('error', (error) => reject(malformed(error))).on('close', () => reject(malformed()));
  });

  // Not `pipeline`, which on a failure would destroy the socket that the answer needs.
  incoming.pipe(form);
  incoming.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_BYTES && !form.destroyed) form.destroy(bodyTooLarge(LIMITS.fileBytes));
  });
  finished(incoming, (error) => error && form.destroy(bodyCutShort()));

  try {
    return await use(await upload);
  } finally {
    incoming.unpipe(form).resume();
  }
}
