import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { line, node } from '../support/flows';
import { sendJson, serve } from '../support/loopback';

export const using = (config: Parameters<typeof node>[2], rest?: Parameters<typeof node>[3]) =>
  line([node('tool', 'mcp', config, rest)]);
export const saying = (text: string) => ({ content: [{ type: 'text' as const, text }] });

function withMessages(server: Awaited<ReturnType<typeof serve>>) {
  const received = (method: string) =>
    server.calls.map(({ text }) => JSON.parse(text || '{}')).filter((message) => message.method === method);
  return { ...server, received };
}

/** The SDK's server, speaking 2026-07-28 only. `intercept` returns true once it has answered in the server's place. */
export async function newServer(
  define: (server: McpServer) => void,
  intercept = (_message: unknown, _response: ServerResponse) => false,
) {
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'new', version: '1' });
      define(server);
      return server;
    },
    { legacy: 'reject' },
  );
  const server = await serve(async ({ method, headers, text }, response) => {
    if (intercept(JSON.parse(text || '{}'), response)) return;
    const answer = await handler.fetch(
      new Request(server.url, { method, headers: headers as HeadersInit, body: text }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  return withMessages(server);
}

type Method = (params: unknown, response: ServerResponse, id: number) => unknown;

/** A 2025-06-18 server with sessions, by hand so that it can misbehave. A method that returns nothing answers by itself. */
export async function oldServer(methods: Record<string, Method> = {}, bearer?: string) {
  const sessions = new Set<string>();
  const all: Record<string, Method> = {
    initialize(_, response) {
      const id = randomUUID();
      sessions.add(id);
      response.setHeader('mcp-session-id', id);
      return { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'old', version: '1' } };
    },
    ping: () => ({}),
    'tools/call': () => saying('done'),
    ...methods,
  };
  const server = await serve(async ({ method: verb, headers, text }, response) => {
    if (bearer && headers.authorization !== `Bearer ${bearer}`) {
      return response.writeHead(401).end(`Unknown: ${headers.authorization}`);
    }
    const { id, method, params } = JSON.parse(text || '{}');
    const session = String(headers['mcp-session-id'] ?? '');
    if (method !== 'initialize' && !sessions.has(session)) return response.writeHead(session ? 404 : 400).end();
    if (verb === 'DELETE') sessions.delete(session);
    if (id === undefined) return response.writeHead(202).end();
    const result = await all[method]?.(params, response, id);
    if (result) sendJson(response, { jsonrpc: '2.0', id, result });
  });
  return { ...withMessages(server), sessions };
}
