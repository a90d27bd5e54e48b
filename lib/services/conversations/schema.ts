import { z } from 'zod';
import { fileReference } from '@/lib/graph/file-reference';
import { inputField } from '@/lib/graph/inputs';
import { LIMITS } from '@/lib/limits';
import { storable } from '@/lib/nodes/knowledge/shapes';

export const rating = z.enum(['up', 'down']).nullable();

export const chatFile = fileReference
  .extend({ ticket: z.string().describe('Lets this conversation, and no other, send or fetch the file.') })
  .meta({ id: 'ChatFile' });

const form = z.object({
  id: z.string(),
  prompt: z.string(),
  fields: z.array(inputField),
  status: z.enum(['open', 'approved', 'rejected', 'timeout', 'withdrawn']),
});

const source = z.object({ name: z.string(), page: z.number().nullable(), passages: z.array(z.string()) });

const reply = z.object({
  status: z.enum(['working', 'waiting', 'done', 'failed']),
  text: z.string(),
  heard: z.string().optional().describe("What the visitor's recording said."),
  files: z.array(chatFile),
  sources: z.array(source),
  forms: z.array(form),
});

/** All that a visitor may know of a message and its run. */
export const chatMessage = z
  .object({
    position: z.int(),
    key: z.string(),
    kind: z.enum(['visitor', 'staff', 'joined', 'left']),
    author: z.string().optional().describe("A member's name."),
    text: z.string(),
    file: chatFile.optional(),
    voice: z.boolean(),
    reply: reply.optional().describe("The workflow's answer. A message that was sent to a member has none."),
    rating,
    createdAt: z.iso.datetime(),
  })
  .meta({ id: 'ChatMessage' });

export const conversationSummary = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    workflowName: z.string(),
    visitor: z.string().nullable().describe('From the signed identity.'),
    takenBy: z.string().nullable(),
    preview: z.string(),
    length: z.int(),
    ups: z.int(),
    downs: z.int(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: 'ConversationSummary' });

export const conversationView = conversationSummary
  .extend({ messages: z.array(chatMessage.extend({ runId: z.string().nullable() })) })
  .meta({ id: 'Conversation' });

export const conversationFilter = z.object({
  workflowId: z.string().optional(),
  only: z
    .enum(['taken', 'up', 'down'])
    .optional()
    .describe('Those that a member has taken over, or with such a thumb.'),
});

const key = z
  .string()
  .regex(/^[\w-]{1,64}$/)
  .describe('Any id of your own. A repeat gives the first message again.');
const text = z
  .string()
  .overwrite(storable)
  .trim()
  .max(LIMITS.chatMessageCharacters, `A message has at most ${LIMITS.chatMessageCharacters} characters. Shorten it`);

export const staffMessage = z.strictObject({ key, text: text.min(1, 'Write a message') });

export const visitorMessage = z
  .strictObject({ key, text: text.default(''), file: chatFile.optional(), voice: z.boolean().default(false) })
  .refine(({ text, file, voice }) => file || (text && !voice), 'Write a message, or attach a file');

export type ChatFile = z.infer<typeof chatFile>;
export type ChatForm = z.infer<typeof form>;
export type ChatMessage = z.infer<typeof chatMessage>;
export type ChatReply = z.infer<typeof reply>;
export type ChatSource = z.infer<typeof source>;
export type ConversationFilter = z.infer<typeof conversationFilter>;
export type ConversationSummary = z.infer<typeof conversationSummary>;
export type ConversationView = z.infer<typeof conversationView>;
export type Rating = z.infer<typeof rating>;
export type VisitorMessage = z.infer<typeof visitorMessage>;

/** What a conversation's stream sends. It begins with all the messages. */
export type ChatEvent =
  | { type: 'history'; messages: ChatMessage[] }
  | { type: 'message'; message: ChatMessage }
  /** More of an answer. With `restart`, what was streamed before is void. */
  | { type: 'text'; position: number; text: string; restart?: true };
