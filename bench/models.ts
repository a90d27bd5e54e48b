import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const JSON_TYPE = { 'content-type': 'application/json' };

export interface ChatRequest {
  model: string;
  stream?: boolean;
  messages: { role: string; content: string }[];
  tools?: { function: { name: string } }[];
}

export function reply({ messages, tools }: ChatRequest) {
  const last = messages.at(-1);
  const name = last?.role === 'tool' ? undefined : tools?.[0]?.function.name;
  if (name === undefined)
    return { finish_reason: 'stop', message: { role: 'assistant', content: `ECHO:${last?.content}` } };
  // The peer's tool takes a sum as text.
  const args = name === 'Calculator' ? '{"input":"6*7"}' : '{"a":6,"b":7}';
  const call = { id: 'call_1', type: 'function', function: { name, arguments: args } };
  return { finish_reason: 'tool_calls', message: { role: 'assistant', content: null, tool_calls: [call] } };
}

/** The reply and twenty more words, each an event of its own. */
function stream(request: ChatRequest, usage: object, outgoing: ServerResponse): void {
  const pieces = [reply(request).message.content, ...Array.from({ length: 20 }, () => ' word')];
  const events = [
    ...pieces.map((content) => ({ choices: [{ index: 0, delta: { content } }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }], usage },
  ];
  outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) outgoing.write(`data: ${JSON.stringify(event)}\n\n`);
  outgoing.end('data: [DONE]\n\n');
}

/**
 * A chat-completions server that answers at once, or after a second for the model `slow`. At `/echo` it sends back what it gets.
 * Gives its host and port.
 */
export async function serveModels(): Promise<string> {
  const server = createServer({ keepAliveTimeout: 120_000 }, async (incoming, outgoing) => {
    if (incoming.url === '/echo') return outgoing.writeHead(200, JSON_TYPE).end(await buffer(incoming));
    const request: ChatRequest = JSON.parse(await text(incoming));
    if (request.model === 'slow') await sleep(1000);
    const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
    if (request.stream) return stream(request, usage, outgoing);
    const answer = { id: 'chat', created: 1, model: request.model, choices: [{ index: 0, ...reply(request) }], usage };
    outgoing.writeHead(200, JSON_TYPE).end(JSON.stringify(answer));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
