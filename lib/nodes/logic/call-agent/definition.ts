import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { DEFAULT_SESSION_KEY } from '../../ai/agent-memory/definition';

export const callAgent = defineNode({
  type: 'call-agent',
  title: 'Agent',
  summary: 'Sends a message to another published agent, and hands on its reply.',
  category: 'logic',
  icon: 'bot-message-square',
  effect: 'composed',
  config: z.object({
    workflow: field.workflow('Agent'),
    message: field.longText('Message').default('{{ begin.text }}'),
    sessionId: field
      .text('Session', { advanced: true, help: "Picks the conversation in that agent's memory." })
      .default(DEFAULT_SESSION_KEY),
  }),
  output: z.object({ reply: z.string() }),
  main: 'reply',
  essentials: ({ message }) => String(message),
});
