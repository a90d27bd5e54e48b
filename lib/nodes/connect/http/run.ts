import { MillraceError, UnansweredError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import {
  excerpt,
  isRead,
  isTransientStatus,
  type OutboundResponse,
  readBody,
  retryAfterMs,
} from '@/lib/platform/outbound';
import { implement, type Step } from '../../runner';
import { bodyOf, textOf } from './answer';
import { encodeBody } from './body';
import { http } from './definition';
import { Postponed, paced } from './pace';
import { type Answer, allPages } from './pages';
import { failure, type PageRequest } from './turning';

type Config = ConfigOf<typeof http>;

function refusal(method: string, { status, headers, url, redirected }: OutboundResponse, said: string): MillraceError {
  const advice =
    status < 400 && headers.location ? ' A write is not sent a second time, so use the URL that it redirects to.' : '';
  const message = `${url.host} answered ${status}.${advice} ${excerpt(said)}`.trim();
  // A write that was redirected has arrived, whatever the page after it says.
  if (redirected && !isRead(method)) return new UnansweredError('HTTP_ERROR', `After a redirect, ${message}`);
  const pause = retryAfterMs(headers);
  const Refusal =
    status === 429 || (status === 503 && pause !== undefined && isRead(method)) ? Postponed : MillraceError;
  return new Refusal('HTTP_ERROR', message, { transient: isTransientStatus(status), retryAfterMs: pause });
}

async function send(config: Config, step: Step, idempotencyKey = step.idempotencyKey): Promise<Answer> {
  const { method, credential } = config;
  const content = isRead(method) ? undefined : await encodeBody(config, step);
  const type = content && { 'content-type': content.mediaType };
  const request = {
    method,
    url: config.url,
    // The author's own come last, and win in any spelling. Only a multipart type does not: it names the boundary.
    headers: {
      ...(config.bodyType !== 'multipart' && type),
      ...(config.idempotent && { 'idempotency-key': idempotencyKey }),
      ...config.headers,
      ...(config.bodyType === 'multipart' && type),
    },
    body: content?.body,
    timeoutMs: config.timeoutSeconds * 1000,
    signal: step.signal,
  };
  const response = await (credential ? step.credentials.request(credential, request) : step.outbound.request(request));
  const { status, headers, url } = response;
  const received = await readBody(response.body);
  if (status >= 300) throw refusal(method, response, step.mask(textOf(response, received)));
  return { status, headers, url, bytes: received.length, body: await bodyOf(response, received, step) };
}

/** A write has its turn around the whole attempt. */
const sendFirst = (config: Config, step: Step) =>
  isRead(config.method) ? paced(config, step, () => send(config, step)) : send(config, step);

/** The service chooses where the next page is, and any header or body may hold a secret. */
function refuseOtherOrigin(config: Config, url: string, step: Step): void {
  const { origin } = new URL(url);
  if (origin === new URL(config.url).origin) return;
  const isBare = isRead(config.method) && !config.credential && Object.keys(config.headers ?? {}).length === 0;
  if (isBare && [config.url, url].every((address) => step.mask(address) === address)) return;
  throw failure(`The next page is at ${origin}. This request's credentials, headers and body go to no other origin.`);
}

async function sendLater(config: Config, request: PageRequest, number: number, step: Step): Promise<Answer> {
  const page = { ...config, ...request };
  refuseOtherOrigin(config, page.url, step);
  try {
    return await paced(page, step, () => send(page, step, `${step.idempotencyKey}-${number}`));
  } catch (error) {
    if (!(error instanceof MillraceError) || error instanceof UnansweredError || step.signal.aborted) throw error;
    throw new MillraceError(error.code, `Page ${number}: ${error.message}`, error);
  }
}

async function exchange(config: Config, step: Step): Promise<Answer> {
  const { pagination, url, body } = config;
  if (!pagination) return sendFirst(config, step);
  let hasWritten = false;
  async function ask(request: PageRequest, number: number): Promise<Answer> {
    const page = await (number === 1
      ? sendFirst({ ...config, ...request }, step)
      : sendLater(config, request, number, step));
    hasWritten = !isRead(config.method) && !config.idempotent;
    return page;
  }
  const { pages, ...answer } = await allPages(pagination, { url, body }, ask).catch((error) => {
    // To begin again would be to repeat the write that fetched the first page.
    throw hasWritten && error instanceof MillraceError ? new UnansweredError(error.code, error.message, error) : error;
  });
  step.note({ pages });
  return answer;
}

export const runHttp = implement(
  http,
  async (config, step) => {
    step.note({ method: config.method, url: config.url });
    const { status, headers, body } = await exchange(config, step);
    return { status, headers, body };
  },
  (config, step, attempt) => (isRead(config.method) ? attempt() : paced(config, step, attempt)),
);
