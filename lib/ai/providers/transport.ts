import {
  asWebResponse,
  type Outbound,
  type OutboundRequest,
  type OutboundResponse,
  readBody,
} from '@/lib/platform/outbound';
import type { Access } from '../endpoint';
import { Refusal } from '../failure';
import { withPictures } from '../pictures';

export const EVENT_STREAM = 'text/event-stream';

const departures = new WeakMap<AbortSignal, number>();

/** How many requests have set out under this signal, which is all that an SDK hands from a call to its `fetch`. */
export const departuresUnder = (signal: AbortSignal) => departures.get(signal) ?? 0;

/** A request to a provider, through the guard. An error status is thrown as a `Refusal`. */
export async function send(outbound: Outbound, { timeoutMs }: Access, request: Omit<OutboundRequest, 'timeoutMs'>) {
  const { signal } = request;
  signal?.throwIfAborted();
  if (signal) departures.set(signal, departuresUnder(signal) + 1);
  const body = signal && typeof request.body === 'string' ? withPictures(request.body, signal) : request.body;
  const response = await outbound.request({ timeoutMs, modelCall: true, ...request, body });
  if (response.status < 300) return response;
  throw new Refusal(response.status, String(await readBody(response.body)), response.headers);
}

/** As much of a `Response` as the providers read of a plain answer. A real one, with its web stream, costs far more. */
function lightResponse(status: number, content: Buffer): Response {
  const reads = [{ done: false, value: content }];
  const reader = { read: () => reads.pop() ?? { done: true }, cancel() {}, releaseLock() {} };
  return { ok: true, status, headers: new Map(), body: { getReader: () => reader } } as unknown as Response;
}

/**
 * The `fetch` of the AI SDK's providers, which always post JSON text.
 * `asEvents` rewrites the plain answer of a server that ignored the request to stream.
 */
export function providerFetch(
  outbound: Outbound,
  access: Access,
  asEvents?: (json: string) => string,
  asStream: (response: OutboundResponse) => Response | Promise<Response> = asWebResponse,
): typeof fetch {
  return async (url, { body, headers: given, signal } = {}) => {
    const headers = given as Record<string, string>;
    const request = { url: String(url), method: 'POST', headers, body: String(body), signal: signal ?? undefined };
    const response = await send(outbound, access, request);
    if (headers.accept !== EVENT_STREAM) return lightResponse(response.status, await readBody(response.body));
    if (!asEvents || !response.headers['content-type']?.startsWith('application/json')) return asStream(response);
    return new Response(asEvents(String(await readBody(response.body))));
  };
}
