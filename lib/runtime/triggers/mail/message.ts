import { hash } from 'node:crypto';
import type { AddressObject, ParsedMail } from 'mailparser';
import { mailText } from '@/lib/documents/mail-text';
import type { Reader } from '@/lib/documents/types';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { WorkspaceServices } from '@/lib/services';
import type { Delivery } from '../admission';

const unreadable = (reason: string) => new MillraceError('INVALID_INPUT', reason);

export const mailTooLarge = () => unreadable(`It is larger than the limit of ${formatBytes(LIMITS.mailBytes)}.`);

export async function parseMail(source: Buffer, reader: Reader): Promise<ParsedMail> {
  const { simpleParser } = await import('mailparser');
  const options = { skipTextToHtml: true, skipImageLinks: true, skipHtmlToText: true };
  const mail = await simpleParser(source, options).catch((error) => {
    throw unreadable(`It could not be parsed (${error.message}).`);
  });
  if (mail.attachments.length > LIMITS.deliveryFiles)
    throw unreadable(`It has more than ${LIMITS.deliveryFiles} attachments.`);
  if (mail.html && !mail.text?.trim()) mail.text = await mailText(mail.html, reader);
  return mail;
}

/** Out-of-office notices and bounces say so, by RFC 3834. */
export const isAutoReply = ({ headers }: ParsedMail) => /^auto-replied/i.test(String(headers.get('auto-submitted')));

function addressesOf(header: AddressObject | AddressObject[] | undefined) {
  const listed = [header ?? []].flat().flatMap(({ value }) => value.flatMap((entry) => entry.group ?? entry));
  return listed.flatMap(({ address, name }) => (address ? { address, name } : []));
}

export async function deliveryOf(
  { files }: WorkspaceServices,
  mail: ParsedMail,
  source: Buffer,
  receivedAt: Date,
): Promise<Delivery> {
  const [sender] = addressesOf(mail.from);
  const from = sender?.address ?? '';
  const replyTo = addressesOf(mail.replyTo)[0]?.address ?? from;
  const { subject = '', text = '', messageId = null, inReplyTo } = mail;
  const references = [mail.references ?? inReplyTo ?? []].flat();
  const attachments = [];
  for (const { filename = 'attachment', contentType, content } of mail.attachments) {
    attachments.push(await files.save(filename, contentType, content));
  }
  // By content, since UIDs do not outlast a rebuilt mailbox, and anyone can copy another's Message-ID.
  const key = hash('sha256', source) + (messageId ? '' : receivedAt.getTime());
  // Anyone can claim a From, so a thread's memory is also bound to where the answers go.
  const thread = [from.toLowerCase(), replyTo.toLowerCase(), references[0] ?? messageId ?? key];
  return {
    key,
    summary: `${from}: ${subject}`,
    sessionId: `mail_${hash('sha256', JSON.stringify(thread))}`,
    input: {
      from,
      fromName: sender?.name ?? '',
      replyTo,
      to: addressesOf(mail.to).map(({ address }) => address),
      cc: addressesOf(mail.cc).map(({ address }) => address),
      ...{ subject, text, html: mail.html || null, receivedAt: receivedAt.toISOString() },
      ...{ messageId, references, attachments, attachment: attachments[0] ?? null },
    },
  };
}
