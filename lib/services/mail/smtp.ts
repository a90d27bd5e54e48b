import { MillraceError } from '@/lib/errors';
import type { SmtpServer } from '@/lib/platform/smtp-server';
import { compose, type Letter } from './compose';

export interface MailServer extends SmtpServer {
  from: string;
}

const PATIENCE_MS = 15_000;
const REASON_LENGTH = 300;

interface Delivery extends Letter {
  id: string;
  to: string;
}

/** Fails with MAIL_FAILED, which is transient unless the server has refused this recipient or this message for good. */
export async function deliver(server: MailServer, { id, to, ...letter }: Delivery, origin: string): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const { host, port, security, user, password, from } = server;
  const transport = createTransport({
    host,
    port,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    auth: user ? { user, pass: password } : undefined,
    dnsTimeout: PATIENCE_MS,
    connectionTimeout: PATIENCE_MS,
    greetingTimeout: PATIENCE_MS,
    socketTimeout: PATIENCE_MS,
  });
  try {
    await transport.sendMail({
      from,
      // As text, one recipient could be read as a list of them.
      to: { name: '', address: to },
      // The same on every attempt, so that a mailbox can drop a repeat.
      messageId: `<${id}@${new URL(origin).hostname}>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
      ...(await compose(letter, origin)),
    });
  } catch (cause) {
    const { message, command, responseCode = 0 } = cause as Error & { command?: string; responseCode?: number };
    const isFinal = responseCode >= 550 && (command === 'RCPT TO' || command === 'DATA');
    const reason = `The mail server ${host}:${port} did not take the message: ${message.slice(0, REASON_LENGTH)}`;
    throw new MillraceError('MAIL_FAILED', reason, { transient: !isFinal, cause });
  }
}
