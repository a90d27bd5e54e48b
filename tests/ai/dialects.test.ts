// The ways in which servers depart from the protocol that they claim.
import { describe, expect, it } from 'vitest';
import { chat } from '@/lib/ai';
import { embed } from '@/lib/ai/retrieval/embed';
import { rerank } from '@/lib/ai/retrieval/rerank';
import { fakeCompletions } from '../support/fake-completions';
import { fakeStep } from '../support/fake-step';
import { sendEvents, sendJson, serve } from '../support/loopback';
import { saying } from './requests';

const hi = saying('Hi');

describe.each([false, true])('a chat server (streaming: %s)', (listening) => {
  it.each(['error', 'abort', 'insufficient_system_resource'])('that ends with %s has not replied', async (finish) => {
    const { config } = await fakeCompletions(() => ({ say: 'Half of', finish }));
    const { step, settled } = fakeStep({ listening });
    await expect(chat(config, hi, {}, step)).rejects.toMatchObject({ code: 'MODEL_ERROR', transient: true });
    expect(settled()).toMatchObject([{ outputTokens: 5 }]);
  });

  it('that filters all of a reply fails the call', async () => {
    const { config } = await fakeCompletions(() => ({ say: '', finish: 'content_filter' }));
    await expect(chat(config, hi, {}, fakeStep({ listening }).step)).rejects.toMatchObject({ code: 'EMPTY_REPLY' });
  });

  it('that puts an error in a 200 is judged by its code', async () => {
    const failing = { status: 200, error: { code: 502, message: 'The model is down' } };
    const { config } = await fakeCompletions(({ model }) => (model === 'a' ? failing : {}));
    const { step } = fakeStep({ listening });
    await expect(chat(config, hi, {}, step)).rejects.toThrow(/answered 502\. The model is down/);
    expect(await chat({ ...config, models: ['b'] }, hi, {}, step)).toMatchObject({ model: 'b' });
  });

  it('that refuses max_tokens gets the same cap by its other name, from then on', async () => {
    const message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    const { config, requests } = await fakeCompletions((sent) =>
      sent.max_tokens ? { status: 400, error: { message } } : {},
    );
    const { step } = fakeStep({ listening, grant: 7 });
    await chat(config, hi, {}, step);
    await chat(config, hi, {}, step);
    expect(requests.map((sent) => sent.max_completion_tokens)).toEqual([undefined, 7, 7]);
  });
});

it.each([
  [
    { 'retry-after-ms': '1500.5', 'retry-after': '2' },
    { transient: true, retryAfterMs: 1501 },
  ],
  [{ 'x-should-retry': 'false' }, { transient: false }],
])('heeds %j', async (headers, failure) => {
  const { config } = await fakeCompletions(() => ({ status: 503, headers }));
  await expect(chat(config, hi, {}, fakeStep().step)).rejects.toMatchObject(failure);
});

it.each([
  { error: { message: 'request (9000 tokens) exceeds the available context size (8192 tokens)' } },
  [{ error: { message: 'The input token count (9000) exceeds the maximum number of tokens allowed (8192).' } }],
])('knows %j for a prompt that is too long', async (body) => {
  const { config } = await fakeCompletions((_, response) => void sendJson(response, body, 400));
  await expect(chat(config, hi, {}, fakeStep().step)).rejects.toMatchObject({
    code: 'PROMPT_TOO_LONG',
    message: expect.not.stringContaining('{'),
  });
});

it('does not expect an empty account to heal when OpenAI says so in a stream', async () => {
  const { url } = await serve((_, response) => {
    const error = { type: 'insufficient_quota', code: 'insufficient_quota', message: 'You exceeded your quota' };
    sendEvents(response, [{ type: 'error', sequence_number: 0, error }]);
    response.end();
  });
  const asked = chat({ provider: 'openai', baseUrl: url, model: 'gpt-4o' }, hi, {}, fakeStep({ listening: true }).step);
  await expect(asked).rejects.toMatchObject({ transient: false, message: expect.stringMatching(/quota/) });
});

it.each([
  ["Invalid parameter: 'text.format' of type 'json_schema' is not supported with this model."],
  ["output_config.format.schema: Schema type 'oneOf' is not supported"],
])('asks for JSON in words alone after: %s', async (message) => {
  const { config } = await fakeCompletions((sent) => (sent.response_format ? { status: 400, error: { message } } : {}));
  const request = { ...hi, json: { schema: { type: 'object' } } };
  expect(await chat(config, request, {}, fakeStep().step)).toMatchObject({ reply: 'Hello' });
});

it('takes an error in the 200 of an embedding server for that error', async () => {
  const { url } = await serve((_, response) => sendJson(response, { error: { code: 429, message: 'Slow down' } }));
  const job = { texts: ['a'], name: String, take() {} };
  const asked = embed({ provider: 'generic-url', baseUrl: url, model: 'e' }, job, {}, fakeStep().step);
  await expect(asked).rejects.toMatchObject({ transient: true, message: expect.stringMatching(/Slow down/) });
});

it('ranks through Text Embeddings Inference, within its batch size', async () => {
  const { url } = await serve(({ text }, response) => {
    const { texts } = JSON.parse(text);
    if (!texts) return sendJson(response, { error: 'Json deserialize error: missing field `texts`' }, 422);
    if (texts.length > 32) return sendJson(response, { error: 'batch size > maximum allowed batch size 32' }, 413);
    sendJson(response, texts.map((one, index) => ({ index, score: Number(one) })).reverse());
  });
  const scores = [...Array(50).keys()];
  const config = { provider: 'generic-url', baseUrl: url, model: 'r' };
  expect(await rerank(config, 'q', scores.map(String), {}, fakeStep().step)).toEqual(scores);
});
