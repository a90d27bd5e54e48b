import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  text: string;
}

export type Handler = (request: Received, response: ServerResponse, count: number) => unknown;

/** A server on a free loopback port, for as long as the current test runs. */
export async function serve(handle: Handler) {
  const calls: Received[] = [];
  const server = createServer(async (request, response) => {
    const { method = '', url = '', headers } = request;
    const call = { method, url, headers, text: await readText(request) };
    await handle(call, response, calls.push(call));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }), 'listening');
  const { port } = server.address() as AddressInfo;
  const stop = () => new Promise<unknown>((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(async () => void (await stop()));
  return { url: `http://127.0.0.1:${port}`, port, calls, server, stop };
}

export function sendJson(response: ServerResponse, body: unknown, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** Server-sent events, each named by its `type` if it has one. The response is left open. */
export function sendEvents(response: ServerResponse, events: object[]) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  }
}
