import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { fileReference } from '@/lib/graph/file-reference';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import { checkOrigins } from './origins';

// The server reads these before any run exists, so none of them is a template.
const literal = true;
const advanced = true;

/** How the chat looks. Anyone may read it. */
const lookFields = {
  title: field.text('Title', { literal }).default('Assistant'),
  greeting: field
    .longText('Greeting', { literal, help: 'The first message, in Markdown.' })
    .default('Hello! How can I help?'),
  starters: field.list('Starter questions', { literal, help: 'Offered until the visitor has written.' }).default([]),
  colour: field
    .custom('Colour', 'text', z.string().regex(/^#[0-9a-f]{6}$/i, 'Write a colour as # and six hex digits'), {
      literal,
    })
    .default('#0a6b6e'),
  theme: field
    .choice('Theme', ['auto', 'light', 'dark'], {
      literal,
      titles: { auto: 'Auto', light: 'Light', dark: 'Dark' },
    })
    .default('auto'),
  side: field
    .choice('Corner', ['right', 'left'], { literal, titles: { right: 'Right', left: 'Left' } })
    .default('right'),
  attachments: field
    .toggle('Attachments', { literal, help: 'A message may bring one file, as sys.attachment.' })
    .default(false),
  voice: field
    .toggle('Voice messages', { literal, help: 'A recording comes as sys.attachment, for an AI Transcribe node.' })
    .default(false),
  pictureOrigins: field
    .list('Load pictures from', {
      literal,
      advanced,
      help: 'Sites whose pictures an answer may show. Their addresses can carry a conversation off, so name only your own.',
    })
    .default([]),
};

export const chatLook = z.object(lookFields);
export type ChatLook = z.output<typeof chatLook>;

export const webChat = defineNode({
  type: 'web-chat',
  title: 'Web Chat',
  summary: 'Starts a run for each message in a hosted or embedded chat.',
  category: 'trigger',
  icon: 'messages-square',
  role: 'trigger',
  channel: 'chat',
  config: z.object({
    ...lookFields,
    allowedOrigins: field
      .list('Allowed sites', {
        literal,
        help: 'Where it may be embedded: https://example.com, https://*.example.com, or * for anywhere.',
      })
      .default([]),
    signedOnly: field
      .toggle('Signed-in visitors only', { literal, advanced, help: 'Refuses anyone without a signed identity.' })
      .default(false),
    citations: field
      .choice('Citations', ['sources', 'passages', 'off'], {
        literal,
        advanced,
        titles: { sources: 'Names of sources', passages: 'Names and passages', off: 'None' },
      })
      .default('sources'),
    messagesPerMinute: field
      .integer('Rate limit', {
        literal,
        advanced,
        min: 1,
        max: LIMITS.chatMessages,
        unit: 'messages a minute',
        help: 'For each visitor.',
      })
      .default(12),
  }),
  output: z.object({
    message: z.string(),
    sessionId: z.string(),
    attachment: fileReference.optional(),
    voice: z.boolean().optional(),
    user_context: z.record(z.string(), z.unknown()).nullish(),
  }),
  main: 'message',
  sample: ({ starters }) => ({ message: [starters].flat()[0] || 'Hello', sessionId: 'test' }),
  essentials: ({ title }) => String(title),
  check: (config) => [...checkOrigins(config, 'allowedOrigins'), ...checkOrigins(config, 'pictureOrigins')],
});

export type ChatSettings = z.output<typeof webChat.config>;
