import { isIP } from 'node:net';
import type { MailComposerOptions } from 'nodemailer/lib/mail-composer';
import type SMTPConnection from 'nodemailer/lib/smtp-connection';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { connectionFailed, type Outbound } from './outbound';
import type { SmtpServer } from './smtp-server';

/** A tenant's way to a server is through the address guard. */
interface Route {
  outbound: Pick<Outbound, 'addressOf'>;
  /** How long the server may say nothing. It scans a message before it answers. */
  silenceMs?: number;
  /** Asked at the last moment. An error that it gives is the letter's, and nothing is sent. */
  veto?(): Error | undefined;
}

type Done<Value> = (error?: Error | null, value?: Value) => void;

const CONNECT_MS = 15_000;
const SILENCE_MS = 120_000;
/** Before the message itself was offered. */
const UNSENT = new Set(['API', 'MAIL FROM', 'RCPT TO']);

function step<Value>(connection: SMTPConnection, begin: (done: Done<Value>) => void): Promise<Value> {
  return new Promise((resolve, reject) => {
    connection.once('error', reject).once('end', () => reject(new Error('the connection closed')));
    begin((error, value) => (error ? reject(error) : resolve(value as Value)));
  });
}

/** What the server, or the library before it, has said no to. */
function refusal(host: string, error: unknown): MillraceError | undefined {
  const { responseCode, command = '', message } = error as Error & { responseCode?: number; command?: string };
  if (responseCode === undefined && !UNSENT.has(command)) return undefined;
  return new MillraceError('MAIL_REFUSED', `${host}: ${message}`, {
    transient: responseCode !== undefined && responseCode < 500,
    cause: error,
  });
}

async function signIn(
  { host, port, security, user, password }: SmtpServer,
  { outbound, silenceMs = SILENCE_MS }: Route,
) {
  const { default: Connection } = await import('nodemailer/lib/smtp-connection');
  const connection = new Connection({
    host: await outbound.addressOf(host, port),
    port,
    servername: isIP(host) ? undefined : host,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'off',
    dnsTimeout: CONNECT_MS,
    connectionTimeout: CONNECT_MS,
    greetingTimeout: CONNECT_MS,
    socketTimeout: silenceMs,
  }).on('error', () => {});
  try {
    await step(connection, (done) => connection.connect(done));
    if (user && password && connection.allowsAuth)
      await step(connection, (done) => connection.login({ user, pass: password }, done));
    return connection;
  } catch (error) {
    connection.close();
    throw refusal(host, error) ?? connectionFailed(host, error);
  }
}

/** Signs in, and sends nothing. */
export async function testSmtpServer(server: SmtpServer, outbound: Outbound): Promise<void> {
  (await signIn(server, { outbound })).quit();
}

/** Fails as an outbound request does. A server may take the message for some recipients and refuse others. */
export async function sendLetter(
  server: SmtpServer,
  letter: MailComposerOptions,
  route: Route,
): Promise<{ accepted: string[]; rejected: string[] }> {
  const { default: Composer } = await import('nodemailer/lib/mail-composer');
  const message = new Composer(letter).compile();
  // It has each recipient once, and domains in the ASCII form that every server takes.
  const { from, to } = message.getEnvelope();
  const content = await message.build();
  const connection = await signIn(server, route);
  try {
    const objection = route.veto?.();
    if (objection) throw objection;
    const { accepted, rejected } = await step<{ accepted: string[]; rejected: string[] }>(connection, (done) =>
      connection.send({ from, to, size: content.length }, content, done),
    );
    connection.quit();
    return { accepted, rejected };
  } catch (error) {
    connection.close();
    if (error instanceof MillraceError) throw error;
    const lost = `${server.host} did not say whether it took the message (${(error as Error).message}).`;
    throw refusal(server.host, error) ?? new UnansweredError('CONNECTION_LOST', lost, error);
  }
}
