import { z } from 'zod';

const part = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
  ],
  'Only text and pictures can be sent here. Upload a file, and run the workflow through /api/v1',
);

const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: z
    .preprocess(
      (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])),
      z.array(part),
    )
    .meta({ anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'object' } }, { type: 'null' }] }),
});

const sessionId = z.string().min(1).max(200).optional();

/** Whatever else a client sends is for a model to take, and the workflow's own settings stand in its place. */
export const completionRequest = z.object({
  model: z.string().min(1).max(200).describe('The id or the name of a published workflow.'),
  messages: z
    .array(message)
    .refine(
      (messages) => messages.findLast(({ role }) => role !== 'system' && role !== 'developer')?.role === 'user',
      "The conversation must end with a user's message",
    )
    .meta({ example: [{ role: 'user', content: 'Hello' }] }),
  stream: z.boolean().nullish().describe('Answers with server-sent events.'),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  metadata: z.object({ session_id: sessionId.describe('Names the session, as X-Session-Id does.') }).nullish(),
  n: z.literal(1, 'A workflow gives one answer').nullish(),
  tool_choice: z.enum(['auto', 'none'], "A workflow calls its own tools, and never the caller's").nullish(),
});

export const completionHeaders = z.object({
  'x-session-id': sessionId.describe('Names the session. Without one, each request is a new session.'),
  'idempotency-key': z.string().min(1).max(255).optional().describe('Sent again, it gives the same run.'),
});

const usage = z.object({ prompt_tokens: z.int(), completion_tokens: z.int(), total_tokens: z.int() });

export const completion = z
  .object({
    id: z.string().describe('`chatcmpl-` and the id of the run.'),
    object: z.literal('chat.completion'),
    created: z.int(),
    model: z.string(),
    choices: z.array(
      z.object({
        index: z.literal(0),
        message: z.object({ role: z.literal('assistant'), content: z.string(), refusal: z.null() }),
        logprobs: z.null(),
        finish_reason: z.enum(['stop', 'length']),
      }),
    ),
    usage: usage.describe('Of all the model calls of the run.'),
  })
  .meta({ id: 'ChatCompletion' });

export const modelView = z
  .object({
    id: z.string(),
    object: z.literal('model'),
    created: z.int(),
    owned_by: z.literal('millrace'),
    name: z.string(),
    description: z.string(),
  })
  .meta({ id: 'ChatModel' });

export type CompletionRequest = z.infer<typeof completionRequest>;
export type Completion = z.infer<typeof completion>;
