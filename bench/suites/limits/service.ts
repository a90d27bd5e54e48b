import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export type Handler = (request: { url: URL; body: Buffer }, response: ServerResponse) => unknown;

/** One loopback server, on which each case takes a path of its own. What a handler returns is sent as JSON, or as HTML if it is text. */
export async function startService() {
  const handlers: Handler[] = [];
  const server = createServer({ keepAliveTimeout: 120_000 }, async (incoming, response) => {
    const url = new URL(incoming.url ?? '', origin);
    const handle = handlers[Number(url.pathname.split('/')[1])];
    if (!handle) return void response.writeHead(404).end();
    const body = await buffer(incoming).catch(() => undefined);
    const answer = body && (await handle({ url, body }, response));
    if (answer === undefined || answer === response) return;
    response.setHeader('content-type', typeof answer === 'string' ? 'text/html' : 'application/json');
    response.end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    serve: (handle: Handler) => `${origin}/${handlers.push(handle) - 1}`,
    stop: () => server.close().closeAllConnections(),
  };
}
