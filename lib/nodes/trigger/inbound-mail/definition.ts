import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { delivered, FIXED } from '../delivered';

export const inboundMail = defineNode({
  type: 'inbound-mail',
  title: 'Inbound Mail',
  summary: 'Starts a run for each mail that arrives in an IMAP folder.',
  synonyms: 'trigger imap email inbox',
  category: 'trigger',
  icon: 'inbox',
  role: 'trigger',
  channel: 'mail',
  config: z.object({
    credential: field.credential('Mail account', ['mail']),
    folder: field.text('Folder', FIXED).default('INBOX'),
    everySeconds: field.integer('Look every', { ...FIXED, min: 5, max: 86_400, unit: 'seconds' }).default(60),
    markRead: field.toggle('Mark as read', FIXED).default(false),
    skipAutoReplies: field
      .toggle('Skip automatic replies', {
        ...FIXED,
        advanced: true,
        help: 'A workflow that answers an out-of-office notice may get another one back, without end.',
      })
      .default(true),
  }),
  output: delivered({
    from: z.string(),
    fromName: z.string(),
    replyTo: z.string(),
    to: z.array(z.string()),
    cc: z.array(z.string()),
    subject: z.string(),
    text: z.string(),
    html: z.string().nullable(),
    receivedAt: z.string(),
    messageId: z.string().nullable(),
    references: z.array(z.string()),
    attachments: z.array(fileReference),
    attachment: fileReference.nullable(),
  }),
  main: 'text',
  essentials: ({ credential, folder }) => [credential, folder].filter(Boolean).join(' · '),
  sample: () => ({
    from: 'customer@example.com',
    fromName: 'A customer',
    replyTo: 'customer@example.com',
    to: ['support@example.com'],
    cc: [],
    subject: 'Where is my order?',
    text: 'Order 1042 has not arrived yet.',
    html: null,
    receivedAt: '2030-01-01T09:00:00.000Z',
    messageId: '<sample@example.com>',
    references: [],
    attachments: [],
    attachment: null,
  }),
});
