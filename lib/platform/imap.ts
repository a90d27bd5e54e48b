import { isIP } from 'node:net';
import type { ImapFlow } from 'imapflow';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { connectionFailed, excerpt, type Outbound } from './outbound';

interface ImapServer {
  host: string;
  port: number;
  tls: 'tls' | 'starttls' | 'off';
  user: string;
  password: string;
}

const CONNECT_MS = 15_000;
const SILENCE_MS = 60_000;
const LINE_BYTES = 16 * 1024 * 1024;

/** Says what went wrong in talking to the server. Millrace's own errors stay as they are. */
export function imapFailure(host: string, error: unknown): MillraceError {
  if (error instanceof MillraceError) return error;
  const { authenticationFailed, responseText } = error as { authenticationFailed?: boolean; responseText?: string };
  if (authenticationFailed) {
    // Only its own words tell a wrong password from too many connections, or from a demand for an app password.
    const said = responseText ? ` It said: ${excerpt(responseText)}` : '';
    return new MillraceError(
      'MAIL_REFUSED',
      `${host} refused the user name or the password. Check the credential.${said}`,
    );
  }
  return responseText ? new MillraceError('MAIL_REFUSED', `${host}: ${responseText}`) : connectionFailed(host, error);
}

/** Signs in to a tenant's IMAP server through the address guard, and hangs up after `use` or on an abort. */
export async function withImap<Result>(
  { host, port, tls, user, password }: ImapServer,
  { outbound, signal }: { outbound: Outbound; signal: AbortSignal },
  use: (client: ImapFlow) => Promise<Result>,
): Promise<Result> {
  const { ImapFlow } = await import('imapflow');
  const client = new ImapFlow({
    host: await outbound.addressOf(host, port),
    port,
    servername: isIP(host) ? undefined : host,
    secure: tls === 'tls',
    doSTARTTLS: tls === 'tls' ? undefined : tls === 'starttls',
    auth: { user, pass: password },
    logger: false,
    disableAutoIdle: true,
    disableCompression: true,
    connectionTimeout: CONNECT_MS,
    greetingTimeout: CONNECT_MS,
    socketTimeout: SILENCE_MS,
    maxLineLength: LINE_BYTES,
    maxLiteralSize: LIMITS.mailBytes + LINE_BYTES,
    maxResponseSize: LIMITS.mailBytes + 2 * LINE_BYTES,
  });
  // The command in flight fails too. Unheard, the event would end the process.
  client.on('error', () => {});
  const hangUp = () => client.close();
  signal.throwIfAborted();
  signal.addEventListener('abort', hangUp);
  try {
    await client.connect();
    const result = await use(client);
    await client.logout().catch(() => {});
    return result;
  } finally {
    signal.removeEventListener('abort', hangUp);
    hangUp();
  }
}
