import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import type { Services } from '@/lib/services';
import { bodyTooLarge } from './body';
import { callerAddress } from './caller-address';
import { pageHeaders } from './content-policy';
import { sendError } from './errors';
import { CLIENT_HEADER, type SessionBridge } from './session';

function codeOf(error: unknown): string {
  if (error instanceof MillraceError) return error.code;
  throw error;
}

function bridgeTo({ keys, settings }: Platform, { accounts }: Services): SessionBridge {
  return {
    secret: keys.session,
    publicUrl: settings.publicUrl,
    oidc: settings.oidc,
    verify: (form, client) => accounts.verify(form, client).then((user) => user ?? 'WRONG_PASSWORD', codeOf),
    signOn: (...signOn) => accounts.signOn(...signOn).catch(codeOf),
    signOut: accounts.signOut,
  };
}

async function loadNext(dir: string, port: number | undefined) {
  const { default: next } = await import('next');
  // Next.js listens for upgrades on the server it is given. On the real one it would take over, and never answer,
  // every API request whose client offers one, as Java's does.
  const app = next({ dir, port, dev: false, httpServer: createServer() });
  await app.prepare();
  return app.getRequestHandler();
}

/** next-auth reads a whole form into memory, however long it is. */
function checkLength({ headers }: IncomingMessage): void {
  if (headers['transfer-encoding']) throw new MillraceError('INVALID_REQUEST', 'Send a Content-Length header.');
  if (Number(headers['content-length']) > LIMITS.publicRequestBytes) throw bodyTooLarge(LIMITS.publicRequestBytes);
}

/** Serves the Next.js build in `dir`. It loads on the first request, so a server that only runs workflows never pays. */
export function createPages(dir: string, platform: Platform, services: Services): RequestListener {
  globalThis.millraceSessions = bridgeTo(platform, services);
  let loading: ReturnType<typeof loadNext> | undefined;

  return async (incoming, outgoing) => {
    try {
      checkLength(incoming);
      const { nonce, headers } = pageHeaders();
      outgoing.setHeaders(new Map(Object.entries(headers)));
      Object.assign(incoming.headers, {
        // Next.js takes the nonce for its scripts from the request.
        'content-security-policy': headers['content-security-policy'],
        'x-nonce': nonce,
        [CLIENT_HEADER]: callerAddress(incoming, platform.settings),
      });
      loading ??= loadNext(dir, incoming.socket.localPort).catch((error) => {
        loading = undefined;
        throw error;
      });
      await (await loading)(incoming, outgoing);
    } catch (error) {
      sendError(outgoing, error, platform.log);
    }
  };
}
