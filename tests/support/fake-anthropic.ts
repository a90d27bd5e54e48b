import { z } from 'zod';
import { sendEvents, sendJson, serve } from './loopback';

const KEY = 'sk-fake-anthropic-key';
const THINKING = { type: 'thinking', thinking: 'Pondering.', signature: 'signed' } as const;

const text = z.strictObject({ type: z.literal('text'), text: z.string().min(1) });
const block = z.discriminatedUnion('type', [
  text,
  z.object({
    type: z.literal('image'),
    source: z.object({ type: z.literal('base64'), media_type: z.string().regex(/^image\//), data: z.base64() }),
  }),
  z.strictObject({
    type: z.literal('thinking'),
    thinking: z.literal(THINKING.thinking),
    signature: z.literal('signed'),
  }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.object({}) }),
  z.object({ type: z.literal('tool_result'), tool_use_id: z.string() }),
]);

const request = z
  .strictObject({
    model: z.string(),
    max_tokens: z.int().min(1),
    system: z.array(text).optional(),
    messages: z.array(z.strictObject({ role: z.enum(['user', 'assistant']), content: z.array(block).min(1) })).min(1),
    stream: z.boolean().optional(),
    temperature: z.number().min(0).max(1).optional(),
    tools: z.array(z.object({ name: z.string(), input_schema: z.object({ type: z.literal('object') }) })).optional(),
    tool_choice: z.object({ type: z.string() }).optional(),
  })
  .refine(({ model, temperature }) => model !== 'newest' || temperature === undefined, '`temperature` is deprecated')
  .refine(
    ({ messages }) =>
      messages.every(({ content }, index) => {
        const [call, next] = [content.find(({ type }) => type === 'tool_use'), messages[index + 1]?.content[0]];
        if (call?.type !== 'tool_use') return true;
        return content[0]?.type === 'thinking' && next?.type === 'tool_result' && next.tool_use_id === call.id;
      }),
    'A tool_use needs its thinking block before it, and its tool_result first in the next message',
  );

const usage = { input_tokens: 50, cache_read_input_tokens: 40, cache_creation_input_tokens: 10, output_tokens: 30 };
const call = { type: 'tool_use', id: 'toolu_1', name: 'get_weather', input: { city: 'Paris' } };

function blockEvents(index: number, content_block: object, deltas: object[]) {
  return [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

/** Anthropic's Messages API. It refuses any request that is not of the shape above. */
export async function fakeAnthropic() {
  const server = await serve(({ method, url, headers, text }, response) => {
    const refuse = (status: number, message: string) =>
      sendJson(response, { type: 'error', error: { type: 'invalid_request_error', message } }, status);
    if (headers['x-api-key'] !== KEY) return refuse(401, `invalid x-api-key ${headers['x-api-key']}`);
    if (headers['anthropic-version'] !== '2023-06-01') return refuse(400, 'anthropic-version is required');
    if (url.startsWith('/v1/models')) return sendJson(response, { data: [{ id: 'claude-sonnet-4-5' }] });
    if (`${method} ${url}` !== 'POST /v1/messages') return refuse(404, 'Not found');
    const { data, error } = request.safeParse(JSON.parse(text));
    if (error) return refuse(400, z.prettifyError(error));

    const calls = data.tools && data.messages.length === 1;
    const head = { type: 'message', id: 'msg_1', role: 'assistant', model: data.model };
    const stop_reason = calls ? 'tool_use' : 'end_turn';
    const content = [THINKING, calls ? call : { type: 'text', text: 'Sunny.' }];
    if (!data.stream) return sendJson(response, { ...head, content, stop_reason, usage });

    sendEvents(response, [
      { type: 'message_start', message: { ...head, content: [], usage: { ...usage, output_tokens: 1 } } },
      ...blockEvents(0, { type: 'thinking', thinking: '' }, [
        { type: 'thinking_delta', thinking: THINKING.thinking },
        { type: 'signature_delta', signature: THINKING.signature },
      ]),
    ]);
    const json = { type: 'input_json_delta', partial_json: JSON.stringify(call.input) };
    const words = ['Sun', 'ny.'].map((text) => ({ type: 'text_delta', text }));
    const rest = [
      ...(calls ? blockEvents(1, { ...call, input: {} }, [json]) : blockEvents(1, { type: 'text', text: '' }, words)),
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ];
    const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    sendEvents(response, data.model === 'overloaded' ? [overloaded] : rest);
    response.end();
  });
  const config = { provider: 'anthropic' as const, baseUrl: server.url, apiKey: KEY, model: 'claude-sonnet-4-5' };
  return { ...server, config };
}
