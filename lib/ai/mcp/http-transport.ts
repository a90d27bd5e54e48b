import {
  type FetchLike,
  isJSONRPCNotification,
  isJSONRPCRequest,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { LIMITS } from '@/lib/limits';
import { asWebResponse, isTransientStatus, type Outbound, readBody } from '@/lib/platform/outbound';
import type { HttpTarget } from './target';

/** A server that ends its stream this soon after the answer keeps the connection for the next request. */
const LINGER_MS = 1000;

type Send = Parameters<StreamableHTTPClientTransport['send']>;

/** A status that says nothing of the protocol's version. The SDK would take some for an old server, and drop the headers. */
export class HttpRefusal extends Error {
  constructor(
    readonly status: number,
    readonly headers: Record<string, string>,
    readonly text: string,
  ) {
    super(`HTTP ${status}`);
  }
}

const isRefusal = (status: number) =>
  (status >= 300 && status < 400) || [401, 403].includes(status) || isTransientStatus(status);

/** Hands the URL and the bearer straight to the guard: `Request` and `Headers` quote what they refuse. */
function fetchFrom({ url, bearer }: HttpTarget, outbound: Outbound): FetchLike {
  return async (_, { method, headers: given, body, signal } = {}) => {
    const headers = Object.fromEntries(new Headers(given));
    // A GET that resumes no answer would hold a connection open for notifications, which nothing here reads.
    if (method === 'GET' && !headers['last-event-id']) return new Response(null, { status: 405 });
    const response = await outbound.request({
      url,
      method,
      headers: bearer ? { ...headers, authorization: `Bearer ${bearer}` } : headers,
      body: typeof body === 'string' ? body : undefined,
      signal: signal ?? undefined,
      // The URL may hold a secret, which the address of a redirect could repeat.
      keepRedirect: true,
      // Each caller has a shorter limit of its own.
      timeoutMs: LIMITS.outboundSeconds * 1000,
    });
    if (!isRefusal(response.status)) return asWebResponse(response);
    throw new HttpRefusal(response.status, response.headers, String(await readBody(response.body)));
  };
}

/** Streamable HTTP through the guard, where a request and its stream end together. */
export class HttpTransport extends StreamableHTTPClientTransport {
  /** Of the requests that have no answer yet, by id. */
  private readonly streams = new Map<unknown, AbortController>();

  constructor(target: HttpTarget, outbound: Outbound) {
    // Leaves redirects to `fetchFrom`, which follows none.
    super(new URL(target.url), { fetch: fetchFrom(target, outbound), redirectPolicy: 'follow' });
    // The client keeps this handler, and calls it before its own.
    this.onmessage = (message) => {
      const stream = 'method' in message ? undefined : this.take(message.id);
      if (stream) setTimeout(() => stream.abort(), LINGER_MS).unref();
    };
  }

  override async send(message: Send[0], options?: Send[1]): Promise<void> {
    // Before 2026-07-28 a request is cancelled by a notice, and the SDK leaves its stream open.
    if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled') {
      this.take(message.params?.requestId)?.abort();
    }
    if (!isJSONRPCRequest(message)) return super.send(message, options);

    const stream = new AbortController();
    this.streams.set(message.id, stream);
    options?.requestSignal?.addEventListener('abort', () => this.take(message.id)?.abort());
    // The SDK waits for the answer, not for this promise, and only a rejection keeps it from waiting in vain.
    return new Promise((_, reject) => {
      const fail = (error: unknown) => this.take(message.id) && reject(error);
      const onRequestStreamEnd = () => fail(new SdkError(SdkErrorCode.ConnectionClosed, 'The stream ended.'));
      super.send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd }).catch(fail);
    });
  }

  private take(id: unknown): AbortController | undefined {
    const stream = this.streams.get(id);
    this.streams.delete(id);
    return stream;
  }
}
