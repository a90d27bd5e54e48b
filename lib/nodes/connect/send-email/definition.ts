import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

const ADDRESSES = 'Addresses with commas between them, or a list.';

export const sendEmail = defineNode({
  type: 'send-email',
  title: 'Send e-mail',
  summary: 'Sends a message, or a reply in its thread, with attachments.',
  synonyms: 'email mail smtp gmail reply',
  category: 'connect',
  icon: 'send',
  effect: 'write',
  config: z.object({
    credential: field.credential('Mail account', ['mail']),
    answers: field
      .value('In reply to', {
        placeholder: '{{ begin }}',
        help: 'A received message, or the output of an earlier Send e-mail. It gives the thread, and the defaults of To and Subject.',
      })
      .optional(),
    to: field.value('To', { help: ADDRESSES, placeholder: '{{ $json.email }}' }).optional(),
    subject: field.text('Subject').optional(),
    text: field.longText('Text').optional(),
    html: field
      .longText('HTML', { place: () => 'html', advanced: true, help: 'What {{ }} puts here stays text.' })
      .optional(),
    attachments: field
      .value('Attachments', { placeholder: '{{ $json.file }}', help: 'A file, or a list of files.' })
      .optional(),
    cc: field.value('Cc', { advanced: true, help: ADDRESSES }).optional(),
    bcc: field.value('Bcc', { advanced: true, help: ADDRESSES }).optional(),
    replyTo: field.value('Replies go to', { advanced: true }).optional(),
  }),
  output: z.object({
    messageId: z.string(),
    references: z.array(z.string()),
    subject: z.string(),
    accepted: z.array(z.string()),
    rejected: z.array(z.string()),
  }),
  check: ({ answers, to, text, html }) =>
    [
      !answers && !to && { field: 'to', message: 'Fill in "To", or "In reply to".' },
      !text && !html && { field: 'text', message: 'Fill in "Text" or "HTML".' },
    ].flatMap((finding) => (finding ? [{ code: 'MISSING_PARAMETER', ...finding }] : [])),
  essentials: ({ to, subject }) => [to, subject].filter((part) => typeof part === 'string').join(' · '),
});
