import { domainToASCII } from 'node:url';
import { MillraceError } from '@/lib/errors';
import { fieldOf } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import { sendLetter } from '@/lib/platform/smtp';
import { implement, type Step } from '../../runner';
import { sendEmail } from './definition';

const invalid = (message: string) => new MillraceError('INVALID_PARAMETER', message);
const listOf = (value: unknown): unknown[] => [value ?? []].flat().filter((item) => item !== '');

/** The thread of RFC 5322, section 3.6.4: the parent's references, and then the parent. */
function threadOf(answered: unknown) {
  if (!answered) return undefined;
  const member = (name: string) => fieldOf(answered, name) ?? undefined;
  const ids = (value: unknown) =>
    listOf(value)
      .join(' ')
      .match(/<[^<>\s]+>/g) ?? [];
  const [parent] = ids(typeof answered === 'string' ? answered : member('messageId'));
  const subject = String(member('subject') ?? '');
  const sender = [member('replyTo'), member('from'), member('accepted')].find((value) => listOf(value).length > 0);
  if (!parent && !sender) throw invalid('In reply to: this is neither a message nor a Message-ID.');
  return {
    parent,
    references: [...ids(member('references')), ...(parent ? [parent] : [])],
    subject: /^re:/i.test(subject) ? subject : `Re: ${subject}`.trim(),
    sender,
  };
}

async function attach(files: unknown, step: Step) {
  const attachments = [];
  let bytes = 0;
  for (const file of listOf(files)) {
    const id = typeof file === 'string' ? file : fieldOf(file, 'id');
    if (typeof id !== 'string') throw invalid('Attachments: give files, or their ids.');
    const { name, mediaType, content } = await step.files.read(id);
    bytes += content.length;
    if (bytes > LIMITS.mailAttachmentBytes)
      throw invalid(`Attachments: together they may have ${formatBytes(LIMITS.mailAttachmentBytes)}.`);
    attachments.push({ filename: name, contentType: mediaType, content: Buffer.from(content) });
  }
  return attachments;
}

export const runSendEmail = implement(sendEmail, async (config, step) => {
  const { smtp, from, user, password } = await step.credentials.values(config.credential, 'mail');
  if (!smtp) throw invalid(`The credential ${config.credential} has no SMTP server. Add one under Credentials.`);
  const { mailboxes } = await import('./addresses');
  const thread = threadOf(config.answers);
  const [to, cc, bcc] = [
    mailboxes('To', config.to || thread?.sender),
    mailboxes('Cc', config.cc),
    mailboxes('Bcc', config.bcc),
  ];
  const recipients = [...new Set([...to, ...cc, ...bcc].map(({ address }) => address))];
  if (recipients.length === 0) throw invalid('To: there is nobody to send this to.');
  if (recipients.length > LIMITS.mailRecipients)
    throw invalid(`A message may have ${LIMITS.mailRecipients} recipients.`);
  const sender = mailboxes('From', from)[0]?.address ?? '';
  const subject = config.subject ?? thread?.subject ?? '';
  const references = thread?.references ?? [];
  // The same on every attempt, so that a mailbox can tell a message that a person had sent again.
  const messageId = `<${step.idempotencyKey}@${domainToASCII(sender.split('@')[1] ?? '') || 'localhost'}>`;

  const letter = {
    from,
    to,
    cc,
    bcc,
    replyTo: mailboxes('Replies go to', config.replyTo),
    subject,
    text: config.text,
    html: config.html,
    messageId,
    inReplyTo: thread?.parent,
    references,
    // RFC 3834, so that two robots do not answer each other for ever.
    headers: { 'Auto-Submitted': thread ? 'auto-replied' : 'auto-generated' },
    attachments: await attach(config.attachments, step),
  };
  step.note({ to: recipients, subject });
  const outcome = await sendLetter({ ...smtp, security: smtp.tls, user, password }, letter, step);
  return { messageId, references, subject, ...outcome };
});
