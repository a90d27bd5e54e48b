import type { ServerResponse } from 'node:http';

/** Writes straight to the socket: a web Response would cost more than the rest of a request. */
export function sendJson(outgoing: ServerResponse, status: number, value: unknown): void {
  const text = JSON.stringify(value);
  outgoing.writeHead(status, {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(text),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  outgoing.end(text);
}
