import { z } from 'zod';
import { sendEvents, sendJson, serve } from './loopback';

const KEY = 'sk-fake-openai-key';

const content = z.union([
  z.string(),
  z.array(
    z.union([
      z.strictObject({ type: z.enum(['input_text', 'output_text']), text: z.string() }),
      z.object({ type: z.literal('input_image'), image_url: z.string().regex(/^data:image\/\w+;base64,/) }),
    ]),
  ),
]);

const item = z.union([
  z.object({ role: z.enum(['system', 'developer', 'user', 'assistant']), content }),
  // With nothing stored, reasoning can come back only in its encrypted form.
  z.object({ type: z.literal('reasoning'), encrypted_content: z.literal('sealed'), summary: z.array(z.unknown()) }),
  z.object({ type: z.literal('function_call'), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: z.string() }),
]);

const request = z
  .strictObject({
    model: z.string(),
    input: z.array(item).min(1),
    store: z.literal(false),
    stream: z.boolean().optional(),
    include: z.array(z.literal('reasoning.encrypted_content')).optional(),
    temperature: z.number().min(0).max(2).optional(),
    max_output_tokens: z.int().min(16).optional(),
    text: z.object({ format: z.looseObject({ type: z.enum(['json_object', 'json_schema']) }) }).optional(),
    tools: z
      .array(
        z.object({ type: z.literal('function'), name: z.string().regex(/^[\w-]{1,64}$/), parameters: z.object({}) }),
      )
      .optional(),
  })
  .refine(({ model, temperature }) => !model.startsWith('o3') || temperature === undefined, 'Unsupported: temperature')
  .refine(({ text, input }) => !text || /json/i.test(JSON.stringify(input)), 'The input must contain the word json')
  .refine(({ input }) => {
    const ids = (type: string) => input.flatMap((one) => ('call_id' in one && one.type === type ? one.call_id : []));
    return String(ids('function_call')) === String(ids('function_call_output'));
  }, 'No tool output found for function call');

const usage = {
  input_tokens: 100,
  input_tokens_details: { cached_tokens: 40 },
  output_tokens: 30,
  output_tokens_details: { reasoning_tokens: 20 },
  total_tokens: 130,
};

function outputFor({ tools, input, text: format }: z.infer<typeof request>) {
  if (tools && !input.some((one) => 'output' in one)) {
    const call = { call_id: 'call_1', name: tools[0]?.name, arguments: '{"city":"Paris"}', status: 'completed' };
    return [
      { type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed', summary: [] },
      { type: 'function_call', id: 'fc_1', ...call },
    ];
  }
  const text = format ? '{"ok":true}' : 'Sunny.';
  return [
    { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] },
  ];
}

/** OpenAI's Responses API. It refuses any request that is not of the shape above. */
export async function fakeOpenAi() {
  const server = await serve(({ method, url, headers, text }, response) => {
    const refuse = (status: number, message: string) => sendJson(response, { error: { message } }, status);
    if (headers.authorization !== `Bearer ${KEY}`) return refuse(401, `Incorrect API key: ${headers.authorization}`);
    if (url === '/v1/models') return sendJson(response, { object: 'list', data: [{ id: 'o3' }, { id: 'gpt-4o' }] });
    if (`${method} ${url}` !== 'POST /v1/responses') return refuse(404, 'Unknown URL');
    const { data, error } = request.safeParse(JSON.parse(text));
    if (error) return refuse(400, z.prettifyError(error));

    const head = { id: 'resp_1', created_at: 1, model: data.model };
    const output = outputFor(data);
    if (!data.stream) return sendJson(response, { ...head, output, usage });
    const events = output.flatMap((item, output_index) => [
      { type: 'response.output_item.added', output_index, item },
      ...('content' in item ? ['Sun', 'ny.'] : []).map((delta) => ({
        type: 'response.output_text.delta',
        item_id: item.id,
        output_index,
        delta,
      })),
      { type: 'response.output_item.done', output_index, item },
    ]);
    const completed = { type: 'response.completed', response: { ...head, output, usage } };
    sendEvents(response, [{ type: 'response.created', response: head }, ...events, completed]);
    response.end();
  });
  return { ...server, config: { provider: 'openai' as const, baseUrl: `${server.url}/v1`, apiKey: KEY, model: 'o3' } };
}
