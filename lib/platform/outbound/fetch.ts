import type { Readable } from 'node:stream';
import type { FetchOptions, Outbound, OutboundResponse } from './types';

const BODILESS = new Set([204, 205, 304]);

// `Readable.toWeb` would read a body that has already failed as an empty one.
function asWebStream(body: Readable): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
}

export function asWebResponse({ status, headers, body }: OutboundResponse): Response {
  if (!BODILESS.has(status)) return new Response(asWebStream(body), { status, headers });
  body.resume();
  return new Response(null, { status, headers });
}

/** `fetch` through the guard, for libraries that take one. */
export function guardedFetch(outbound: Outbound, options: FetchOptions): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const response = await outbound.request({
      ...options,
      url: request.url,
      method: request.method,
      headers: Object.fromEntries(request.headers),
      body: request.body ? new Uint8Array(await request.arrayBuffer()) : undefined,
      // A Request's own signal stops following its source once the Request is collected.
      signal: init?.signal ?? request.signal,
    });
    return asWebResponse(response);
  };
}
