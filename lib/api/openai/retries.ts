import { createHash, randomInt } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { MillraceError } from '@/lib/errors';
import type { RunView } from '@/lib/services/runs/schema';

// OpenAI's clients send a request again when its connection breaks or times out. They send no idempotency key, only a
// count of their tries. So each request is stored under its digest and its time, and a retry looks for its run there.

/** The clients pause for at most 8 s between tries. */
const PAUSE_MS = 10_000;

export const digestOf = (request: unknown) =>
  `openai${createHash('sha256').update(JSON.stringify(request)).digest('hex').slice(0, 32)}`;

export const newKey = (digest: string) => `${digest}${Date.now()}${randomInt(1e9, 1e10)}`;

const COUNT = 'x-stainless-retry-count';

export const countsTries = (headers: IncomingHttpHeaders) => COUNT in headers;

export const triesBefore = (headers: IncomingHttpHeaders) => Number(headers[COUNT]) || 0;

/** NaN if the client does not say. */
export const timeoutOf = (headers: IncomingHttpHeaders) =>
  1000 * Number(headers['x-stainless-timeout'] ?? headers['x-stainless-read-timeout']);

export function retryInDoubt(runId: string): MillraceError {
  const message = `This retry may be of the request that started run ${runId}, or of another with the same words, so nothing was run. Look at that run, and send the request anew if it is not yours. An Idempotency-Key header tells requests apart.`;
  return new MillraceError('RETRY_IN_DOUBT', message, { details: { runId } });
}

/** Whether the run can be that of an earlier try, rather than of an earlier request with the same words. */
export function isOfEarlierTry(
  { createdAt, endedAt }: Pick<RunView, 'createdAt' | 'endedAt'>,
  headers: IncomingHttpHeaders,
): boolean {
  const tries = triesBefore(headers);
  if (endedAt === null || Date.now() - Date.parse(endedAt) < tries * PAUSE_MS) return true;
  // An answer that was lost with no sign is missed only when the client's time is up.
  const timeoutMs = timeoutOf(headers);
  const age = Date.now() - Date.parse(createdAt);
  return age > timeoutMs && age < tries * (timeoutMs + PAUSE_MS);
}
