import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';

export const SLACK_CREDENTIALS = ['bearer', 'secret', 'oauth2'] as const;
export const SLACK_ADDRESS = 'https://slack.com/api';

const isRead = ({ operation }: JsonObject) => operation === 'read';

export const slack = defineNode({
  type: 'slack',
  title: 'Slack',
  summary: 'Posts a message or a reply, or reads the latest messages.',
  category: 'connect',
  icon: 'hash',
  effect: 'write',
  config: z.object({
    credential: field.credential('Bot token', SLACK_CREDENTIALS),
    operation: field
      .choice('Operation', ['post', 'read'], {
        literal: true,
        titles: { post: 'Post a message', read: 'Read messages' },
      })
      .default('post'),
    channel: field.text('Channel', {
      placeholder: '#support',
      help: 'Its id, or for posting its name. The bot must be in it.',
    }),
    text: field
      .longText('Message', {
        appliesWhen: (config) => !isRead(config),
        place: () => 'markup',
        help: 'What {{ }} puts here stays text, and mentions nobody. Write <@{{ $json.user }}> for a mention.',
      })
      .default('{{ $json.text }}'),
    thread: field.text('Thread', { help: 'The ts of its first message.' }).optional(),
    limit: field.integer('Most messages', { min: 1, max: 999, appliesWhen: isRead }).default(15),
    baseUrl: field.text('API address', { advanced: true, help: 'GovSlack has its own.' }).default(SLACK_ADDRESS),
  }),
  effectOf: (config) => (isRead(config) ? 'read' : 'write'),
  output: z.object({
    channel: z.string(),
    ts: z.string().optional(),
    messages: z.array(z.object({ ts: z.string(), user: z.string().optional(), text: z.string() })).optional(),
    hasMore: z.boolean().optional(),
  }),
  essentials: ({ operation, channel }) => `${operation === 'read' ? 'Read' : 'Post to'} ${channel ?? ''}`,
});
