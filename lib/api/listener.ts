import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { hasCode, MillraceError } from '@/lib/errors';
import type { Settings } from '@/lib/platform/settings';
import { turns } from '@/lib/platform/turns';

/** Node's 511 drops connections in a burst. The system may cap this. */
const BACKLOG = 8192;
/** Longer than the minute for which proxies keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000;
/** How long requests under way get to finish at shutdown. */
const GRACE_MS = 5000;
const SWEEP_MS = 20;
const NEWCOMER_MS = 50;

function cannotListen(error: unknown, { host, port }: Settings): MillraceError {
  const message = hasCode(error, 'EADDRINUSE')
    ? `Port ${port} on ${host} is in use. Stop the program that has it, or set PORT to another.`
    : `Millrace cannot listen on ${host}, port ${port} (${(error as Error).message}). Check MILLRACE_HOST and PORT.`;
  return new MillraceError('CANNOT_LISTEN', message);
}

function urlOf({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export async function listen(settings: Settings, handle: RequestListener) {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, handle);
  // Node accepts one connection in each round of the event loop, and there may be more behind it.
  server.on('connection', () => turns.expectCompany(NEWCOMER_MS));
  server.listen({ port: settings.port, host: settings.host, backlog: BACKLOG });
  await once(server, 'listening').catch((error) => {
    throw cannotListen(error, settings);
  });

  return {
    url: urlOf(server.address() as AddressInfo),

    /** Takes no more connections. Those that are open last through `work`, and then until they have their answers. */
    async closeAfter(work: () => Promise<void> | undefined): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      try {
        await work();
      } finally {
        // A kept-alive connection stays open after its answer, and no event says that it went idle.
        const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
        const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
        await closed;
        clearInterval(sweep);
        clearTimeout(deadline);
      }
    },
  };
}
