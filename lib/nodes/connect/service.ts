import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { fieldOf, parseJson } from '@/lib/json';
import {
  excerpt,
  isTransientStatus,
  type OutboundRequest,
  type OutboundResponse,
  readBody,
  retryAfterMs,
} from '@/lib/platform/outbound';
import type { Step } from '../runner';

const TIMEOUT_MS = 60_000;
/** Quotas are mostly by the minute. */
const PATIENCE_MS = 65_000;

/** A JSON API, as one caller reaches it. */
export interface Service {
  title: string;
  send(request: OutboundRequest): Promise<OutboundResponse>;
  mask(text: string): string;
  signal?: AbortSignal;
}

export type Caller = Pick<Step, 'credentials' | 'mask'> & Partial<Pick<Step, 'signal'>>;

export const signedService = (title: string, credential: string, caller: Caller): Service => ({
  title,
  send: (request) => caller.credentials.request(credential, request),
  mask: (text) => caller.mask(text),
  signal: caller.signal,
});

interface Call<Answer> {
  url: string;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: object;
  writes?: boolean;
  answer: z.ZodType<Answer>;
}

/** A 429 says that nothing was done, so even a write may wait and go again. */
async function sendPatiently({ send, signal }: Service, request: OutboundRequest): Promise<OutboundResponse> {
  for (let waited = 0; ; ) {
    const response = await send(request);
    const pause = Math.max(retryAfterMs(response.headers) ?? waited + 1000, 100);
    if (response.status !== 429 || waited + pause > PATIENCE_MS) return response;
    response.body.destroy();
    waited += pause;
    await sleep(pause, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

async function exchange<Answer>(
  service: Service,
  { url, headers, body, writes, answer }: Call<Answer>,
): Promise<Answer> {
  const response = await sendPatiently(service, {
    url,
    method: body ? 'POST' : 'GET',
    headers: {
      accept: 'application/json',
      ...(body && { 'content-type': 'application/json; charset=utf-8' }),
      ...headers,
    },
    body: body && JSON.stringify(body),
    timeoutMs: TIMEOUT_MS,
    signal: service.signal,
  });
  const { status } = response;
  const content = (await readBody(response.body)).toString();
  const result = status < 300 ? answer.safeParse(parseJson(content)) : undefined;
  if (result?.success) return result.data;
  const text = service.mask(content);
  const value = parseJson(text);
  if (status < 300)
    throw new UnansweredError('INVALID_ANSWER', `${service.title} gave an answer of an unknown form: ${excerpt(text)}`);
  const message = `${service.title} answered ${status}. ${excerpt(String(fieldOf(fieldOf(value, 'error'), 'message') ?? text))}`;
  // A server's error says nothing of what was done. Google Sheets answers 503 also to writes that it has made.
  if (status >= 500 && writes) throw new UnansweredError('HTTP_ERROR', message);
  throw new MillraceError('HTTP_ERROR', message, {
    transient: isTransientStatus(status),
    retryAfterMs: retryAfterMs(response.headers),
    details: { status },
  });
}

export async function callService<Answer>(service: Service, call: Call<Answer>): Promise<Answer> {
  try {
    return await exchange(service, call);
  } catch (error) {
    // A step that writes may first read, and a lost read leaves no doubt.
    if (call.writes || !(error instanceof UnansweredError)) throw error;
    throw new MillraceError(error.code, error.message, { transient: true, cause: error });
  }
}

export const under = (baseUrl: string, path: string) => baseUrl.replace(/\/+$/, '') + path;
