import { MillraceError } from '@/lib/errors';
import { sendLetter } from '@/lib/platform/smtp';
import type { SmtpServer } from '@/lib/platform/smtp-server';
import { compose, type Letter } from './compose';

export interface MailServer extends SmtpServer {
  from: string;
}

/** The operator chose the address, so it passes no guard. The silence ends before the outbox's claim on a mail does. */
const DIRECT = { outbound: { addressOf: async (host: string) => host }, silenceMs: 60_000 };
const REASON_LENGTH = 300;

interface Delivery extends Letter {
  id: string;
  to: string;
}

/** Fails with MAIL_FAILED, which is transient unless the server has refused this recipient or this message for good. */
export async function deliver(server: MailServer, { id, to, ...letter }: Delivery, origin: string): Promise<void> {
  const mail = {
    from: server.from,
    // As text, one recipient could be read as a list of them.
    to: { name: '', address: to },
    // The same on every attempt, so that a mailbox can drop a repeat.
    messageId: `<${id}@${new URL(origin).hostname}>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
    ...(await compose(letter, origin)),
  };
  await sendLetter(server, mail, DIRECT).catch((error: Error) => {
    const cause = (error.cause ?? error) as Error & { command?: string; responseCode?: number };
    const { message, command, responseCode = 0 } = cause;
    const isFinal = responseCode >= 550 && (command === 'RCPT TO' || command === 'DATA');
    const reason = `The mail server ${server.host}:${server.port} did not take the message: ${message.slice(0, REASON_LENGTH)}`;
    throw new MillraceError('MAIL_FAILED', reason, { transient: !isFinal, cause });
  });
}
