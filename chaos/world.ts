import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ChatRequest, reply } from '@/bench/models';
import type { Dice } from './dice';

export interface Write {
  name: string;
  at: number;
}

export interface Call {
  inputTokens: number;
  outputTokens: number;
}

export function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  lists.set(key, [...(lists.get(key) ?? []), item]);
}

/**
 * What lies outside Millrace: a service that takes writes, and a model provider. Each acts on a request as it
 * arrives and answers a little later, so that a fault can fall in between. Their records are by run id.
 */
export async function startWorld(dice: Dice) {
  const writes = new Map<string, Write[]>();
  const calls = new Map<string, Call[]>();

  function take({ run, name }: { run: string; name: string }) {
    append(writes, run, { name, at: Date.now() });
    return { taken: true };
  }

  /** It bills close to the most that it may, so that a budget has little slack to hide a fault in. */
  function complete(request: ChatRequest & { max_tokens?: number }) {
    const run = String(request.messages.find(({ role }) => role === 'user')?.content);
    const cap = request.max_tokens ?? 4096;
    const inputTokens = run.length + dice.between(100, 140);
    const outputTokens = dice.between(Math.ceil(cap * 0.8), cap);
    append(calls, run, { inputTokens, outputTokens });
    const usage = { prompt_tokens: inputTokens, completion_tokens: outputTokens };
    return { choices: [{ index: 0, ...reply(request) }], usage };
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, async (incoming, outgoing) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const answer = (incoming.url === '/writes' ? take : complete)(JSON.parse(body));
    await sleep(dice.between(10, 250));
    outgoing.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, writes, calls, stop: () => server.close().closeAllConnections() };
}

export type World = Awaited<ReturnType<typeof startWorld>>;
