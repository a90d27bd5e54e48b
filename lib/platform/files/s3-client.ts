import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { AwsV4Signer } from 'aws4fetch';
import { Agent, request } from 'undici';
import { MillraceError, notFound } from '@/lib/errors';
import type { Bucket } from '../settings';

/** A body that can be sent again. The store checks it against the hash. */
export interface Upload {
  bytes: number;
  sha256: string;
  open(): Readable;
}

const RETRY_DELAYS_MS = [100, 400, 1600];
const SILENCE_MS = 30_000;

const REMEDIES: Record<string, string> = {
  AccessDenied: 'Let the access key read, write, delete and list in the bucket.',
  AuthorizationHeaderMalformed: 'Check MILLRACE_S3_REGION.',
  InvalidAccessKeyId: 'Check MILLRACE_S3_ACCESS_KEY_ID.',
  NoSuchBucket: 'Create the bucket, or correct MILLRACE_S3_URL.',
  RequestTimeTooSkewed: "Set this machine's clock.",
  SignatureDoesNotMatch: 'Check MILLRACE_S3_SECRET_ACCESS_KEY and MILLRACE_S3_REGION.',
};

// Tenants read these messages, so they name settings and never the store's address.
function refused(status: number, code: string | undefined): MillraceError {
  const transient = status >= 500 || status === 429 || code === 'RequestTimeout';
  const remedy = transient ? 'Try again.' : (REMEDIES[code ?? ''] ?? 'Check MILLRACE_S3_URL.');
  const message = `The file store answered ${code ?? `with status ${status}`}. ${remedy}`;
  return new MillraceError('FILE_STORE_UNAVAILABLE', message, { transient });
}

function unreachable(cause: NodeJS.ErrnoException): never {
  const message = `The connection to the file store failed (${cause.code ?? cause.name}). Try again; if it lasts, check that MILLRACE_S3_URL is right and the store is up.`;
  throw new MillraceError('FILE_STORE_UNAVAILABLE', message, { transient: true, cause });
}

/** The operator chose the address, so it does not pass the guard on tenants' requests. */
export function createS3Client({ url: bucketUrl, ...credentials }: Bucket) {
  const dispatcher = new Agent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  const cache = new Map<string, ArrayBuffer>();

  async function attempt(method: string, place: string, upload?: Upload): Promise<Readable> {
    const url = `${bucketUrl}/${place}`;
    const headers = upload && { 'content-length': String(upload.bytes), 'x-amz-content-sha256': upload.sha256 };
    const signed = await new AwsV4Signer({ ...credentials, service: 's3', cache, method, url, headers }).sign();
    const { statusCode, body } = await request(url, {
      dispatcher,
      method,
      headers: Object.fromEntries(signed.headers),
      body: upload?.open(),
    }).catch(unreachable);

    if (statusCode >= 300) {
      const code = /<Code>(\w+)<\/Code>/.exec(await body.text().catch(unreachable))?.[1];
      if (code !== 'NoSuchKey') throw refused(statusCode, code);
      if (method === 'GET') throw notFound('file');
    } else if (method === 'GET') return body;
    await body.dump();
    return Readable.from([]);
  }

  /** Each of these requests can be repeated without harm. Only a GET has a body to read. */
  return async (method: 'GET' | 'PUT' | 'DELETE', place: string, upload?: Upload): Promise<Readable> => {
    for (const delay of RETRY_DELAYS_MS) {
      try {
        return await attempt(method, place, upload);
      } catch (error) {
        if (!(error instanceof MillraceError && error.transient)) throw error;
        await sleep(delay);
      }
    }
    return attempt(method, place, upload);
  };
}

export const readWhole = async (body: Readable) => Buffer.concat(await body.toArray().catch(unreachable));
