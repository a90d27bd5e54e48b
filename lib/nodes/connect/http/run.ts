import { MillraceError, UnansweredError } from '@/lib/errors';
import {
  excerpt,
  isRead,
  isTransientStatus,
  type OutboundResponse,
  readBody,
  retryAfterMs,
} from '@/lib/platform/outbound';
import { implement } from '../../runner';
import { bodyOf, textOf } from './answer';
import { BODY_TYPES } from './body';
import { http } from './definition';

function refusal(method: string, { status, headers, url, redirected }: OutboundResponse, said: string): MillraceError {
  const advice =
    status < 400 && headers.location ? ' A write is not sent a second time, so use the URL that it redirects to.' : '';
  const message = `${url.host} answered ${status}.${advice} ${excerpt(said)}`.trim();
  // A write that was redirected has arrived, whatever the page after it says.
  if (redirected && !isRead(method)) return new UnansweredError('HTTP_ERROR', `After a redirect, ${message}`);
  return new MillraceError('HTTP_ERROR', message, {
    transient: isTransientStatus(status),
    retryAfterMs: retryAfterMs(headers),
  });
}

export const runHttp = implement(http, async (config, step) => {
  const { method, url, bodyType, body } = config;
  const type = body === undefined || isRead(method) ? undefined : BODY_TYPES[bodyType];
  step.note({ method, url });
  const response = await step.outbound.request({
    method,
    url,
    // The author's own come last, and win in any spelling.
    headers: {
      ...(type && { 'content-type': type.mediaType }),
      ...(config.idempotent && { 'idempotency-key': step.idempotencyKey }),
      ...config.headers,
    },
    body: type?.encode(body),
    timeoutMs: config.timeoutSeconds * 1000,
    signal: step.signal,
  });
  const { status, headers } = response;
  const content = await readBody(response.body);
  if (status >= 300) throw refusal(method, response, step.mask(textOf(response, content)));
  return { status, headers, body: await bodyOf(response, content, step.files) };
});
