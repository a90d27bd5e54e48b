import { MillraceError } from '@/lib/errors';
import { excerpt, isTransientStatus, type Outbound, readBody, retryAfterMs } from '@/lib/platform/outbound';
import type { VectorRecord } from './types';

const TIMEOUT_MS = 60_000;
/** Pinecone takes 2 MB, and the same is promised to an HTTP service. */
const REQUEST_BYTES = 1_900_000;

/** What it takes to reach a service. */
export interface Reach {
  outbound: Outbound;
  url: string;
  apiKey: string | undefined;
  namespace: string;
  signal: AbortSignal;
  mask(text: string): string;
}

export const backendError = (message: string, transient = false) =>
  new MillraceError('BACKEND_ERROR', message, { transient });

/** One request through the guard. It gives the answer's text, or nothing for a status that is `harmless`. */
export async function post(
  reach: Reach,
  url: string,
  headers: Record<string, string>,
  body: string,
  harmless?: number,
) {
  const { outbound, signal, mask } = reach;
  const response = await outbound.request({ url, method: 'POST', headers, body, signal, timeoutMs: TIMEOUT_MS });
  const { status } = response;
  const text = String(await readBody(response.body));
  if (status < 300) return text;
  if (status === harmless) return undefined;
  const advice = status === 401 || status === 403 ? ' Check the API key.' : '';
  const message = `The store's backend, ${response.url.host}, answered ${status}.${advice} ${excerpt(mask(text))}`;
  const options = { transient: isTransientStatus(status), retryAfterMs: retryAfterMs(response.headers) };
  throw new MillraceError('BACKEND_ERROR', message.trim(), options);
}

/** The records as they are sent, in as many requests as they need. */
export function* requestsOf(records: VectorRecord[]) {
  let [batch, bytes] = [[] as { id: string; values: number[]; metadata: VectorRecord['fields'] }[], 0];
  for (const { key, vector, fields } of records) {
    const record = { id: key, values: Array.from(vector, (value) => Math.round(value * 1e8) / 1e8), metadata: fields };
    // No value is then longer than -0.12345678 and its comma.
    const size = vector.length * 12 + Buffer.byteLength(JSON.stringify({ ...record, values: [] })) + 1;
    if (bytes + size > REQUEST_BYTES || batch.length === 1000) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(record);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}
