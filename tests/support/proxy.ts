import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';

const read = async (stream: IncomingMessage) => Buffer.concat(await stream.toArray());

/** A load balancer that takes in turn the targets that have a `url`. It answers 502 for one that hangs up. */
export async function startProxy(
  targets: { url: string }[],
  overhear: (exchange: { path: string; body: Buffer; answer: Buffer }) => unknown,
) {
  const agent = new Agent({ keepAlive: true, timeout: 60_000 });
  let turn = 0;
  const server = createServer({ keepAliveTimeout: 120_000 }, async (incoming, outgoing) => {
    const { url: path = '', method, headers } = incoming;
    try {
      const body = await read(incoming);
      const up = targets.filter(({ url }) => url);
      const target = new URL(path, up[turn++ % up.length]?.url);
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request(target, { method, headers, agent }, resolve).on('error', reject).end(body),
      );
      const answer = await read(response);
      overhear({ path, body, answer });
      outgoing.writeHead(response.statusCode ?? 502, response.headers).end(answer);
    } catch {
      outgoing.writeHead(502).end();
    }
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      agent.destroy();
      server.close().closeAllConnections();
    },
  };
}
