import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { decompressed, tooLarge } from './body';
import type { OutboundRequest, OutboundResponse } from './types';

/** One request to one address. */
export interface Hop extends Pick<OutboundRequest, 'body' | 'signal' | 'timeoutMs' | 'veto'> {
  url: URL;
  method: string;
  headers: Record<string, string>;
  /** When the first hop began, by `performance.now()`. */
  began: number;
  redirected: boolean;
}

const CERTIFICATE_FAULT = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|ERR_SSL|ERR_TLS/;

function explain(cause: Error, host: string, sent: boolean): MillraceError {
  if (cause instanceof MillraceError) return cause;
  const code = 'code' in cause ? String(cause.code) : cause.name;
  if (sent) return new UnansweredError('CONNECTION_LOST', `${host} hung up before it had answered (${code}).`, cause);
  if (/^UND_ERR_(INVALID_ARG|NOT_SUPPORTED)/.test(code)) {
    return new MillraceError('INVALID_REQUEST', `The request to ${host} cannot be sent: ${cause.message}.`, { cause });
  }
  const message = `Could not connect to ${host} (${code}). Check the address, and that the service is up.`;
  const kind = code === 'UND_ERR_CONNECT_TIMEOUT' || code === 'ETIMEDOUT' ? 'TIMEOUT' : 'CONNECTION_FAILED';
  return new MillraceError(kind, message, { transient: !CERTIFICATE_FAULT.test(code), cause });
}

function timedOut({ url, timeoutMs }: Hop, sent: boolean): MillraceError {
  const within = `within ${timeoutMs / 1000} s`;
  if (sent) return new UnansweredError('TIMEOUT', `${url.host} did not finish its answer ${within}.`);
  return new MillraceError('TIMEOUT', `Could not connect to ${url.host} ${within}.`, { transient: true });
}

function flatten(headers: IncomingHttpHeaders): Record<string, string> {
  for (const name in headers) {
    const value = headers[name];
    if (Array.isArray(value)) headers[name] = value.join(', ');
  }
  return headers as Record<string, string>;
}

function contentOf({ headers, body }: Hop): Pick<Dispatcher.DispatchOptions, 'headers' | 'body'> {
  if (typeof body !== 'object' || body instanceof Uint8Array) return { headers, body };
  const pieces = Readable.from(body.pieces(), { objectMode: false });
  return { headers: { ...headers, 'content-length': String(body.bytes) }, body: pieces };
}

/** This is `undici.request` one level down, where the moment of sending can be seen. */
export function exchange(dispatcher: Dispatcher, hop: Hop): Promise<OutboundResponse> {
  const { url, method, signal, redirected } = hop;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    let sending: Dispatcher.DispatchController | undefined;
    let raw: Readable | undefined;
    let over = false;
    let bytes = 0;

    const abort = () => fail(signal?.reason);
    const timer = setTimeout(() => fail(timedOut(hop, !!sending)), hop.began + hop.timeoutMs - performance.now());
    signal?.addEventListener('abort', abort);

    function finish() {
      over = true;
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }

    function fail(error: Error) {
      if (over) return;
      finish();
      if (raw) raw.destroy(error);
      else reject(error);
      sending?.abort(error);
    }

    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, ...contentOf(hop) },
      {
        onRequestStart(controller) {
          const objection = hop.veto?.();
          if (objection) fail(objection);
          // A request that was given up while it connected must not go out after all.
          if (over) controller.abort(new Error('Given up before sending.'));
          else sending = controller;
        },
        onResponseStart(controller, status, received) {
          if (status < 200) return;
          const headers = flatten(received);
          const length = method === 'HEAD' || status === 204 || status === 304 ? 0 : Number(headers['content-length']);
          if (length > LIMITS.responseBytes) return fail(tooLarge(url.host));
          raw = new Readable({
            read: () => controller.resume(),
            destroy(error, done) {
              if (!over) fail(error ?? new Error('The answer is no longer wanted.'));
              done(error);
            },
          });
          // An error may come before anyone reads. It then waits in `errored`.
          raw.on('error', () => {});
          const encoding = length === 0 ? undefined : headers['content-encoding'];
          resolve({ status, headers, url, redirected, body: decompressed(raw, encoding, url.host) });
        },
        onResponseData(controller, chunk) {
          bytes += chunk.length;
          if (bytes > LIMITS.responseBytes) fail(tooLarge(url.host));
          else if (!raw?.push(chunk)) controller.pause();
        },
        onResponseEnd() {
          finish();
          raw?.push(null);
        },
        onResponseError: (_, error) => fail(explain(error, url.host, !!sending)),
      },
    );
  });
}
