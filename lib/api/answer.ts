import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { hasCode } from '@/lib/errors';

export function sendJson(outgoing: ServerResponse, status: number, value: unknown): void {
  sendJsonText(outgoing, status, JSON.stringify(value));
}

/** Writes straight to the socket: a web Response would cost more than the rest of a request. */
export function sendJsonText(outgoing: ServerResponse, status: number, text: string): void {
  outgoing.writeHead(status, {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(text),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  outgoing.end(text);
}

/** Sends a body as it is made. A caller is free to hang up. */
export async function sendStream(outgoing: ServerResponse, body: AsyncIterable<string | Uint8Array>): Promise<void> {
  await pipeline(body, outgoing).catch((error) => {
    if (!hasCode(error, 'ERR_STREAM_PREMATURE_CLOSE')) throw error;
  });
}
