import { sendJson, serve } from '../support/loopback';

/** A hashed bag of words. Like a real model, it is blind to part numbers. */
export function vectorFor(text: string, dimensions = 64) {
  const vector = new Float32Array(dimensions);
  for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? ['']) {
    let hash = 2166136261;
    for (const letter of word) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 16777619);
    for (const shift of [0, 9, 18]) {
      const at = (hash >>> shift) % dimensions;
      vector[at] = (vector[at] ?? 0) + (1 + shift / 9);
    }
  }
  return vector;
}

/**
 * An embeddings endpoint with OpenAI's limits, in which a token is a byte. It answers in reverse order, as it may.
 * `before(input, count)` may wait, or give a status to refuse with.
 */
export async function fakeEmbedder({
  before = (_input: string[], _count: number): number | undefined | Promise<number | undefined> => undefined,
  dimensions = 64,
  mostInputs = 2048,
  vector = vectorFor,
} = {}) {
  const embedded: string[] = [];
  const server = await serve(async ({ url, text }, response, count) => {
    const refuse = (status: number, message: string) => sendJson(response, { error: { message } }, status);
    if (url !== '/v1/embeddings') return refuse(404, 'No such path');
    const {
      input,
      encoding_format,
      model: _,
      ...others
    }: { input: string[]; [option: string]: unknown } = JSON.parse(text);
    const sizes = input.map((one) => Buffer.byteLength(one));
    const tokens = sizes.reduce((sum, size) => sum + size, 0);
    if (Object.keys(others).length > 0 || sizes.includes(0)) return refuse(400, 'Invalid request');
    if (input.length > mostInputs || tokens > 300_000) return refuse(400, 'The batch is too large');
    if (sizes.some((size) => size > 8192)) return refuse(400, "This model's maximum context length is 8192 tokens");
    const status = await before(input, count);
    if (status) return refuse(status, 'Scripted refusal');
    embedded.push(...input);
    const data = input.map((one, index) => {
      const values = vector(one, dimensions);
      return {
        index,
        embedding: encoding_format === 'base64' ? Buffer.from(values.buffer).toString('base64') : [...values],
      };
    });
    sendJson(response, { data: data.reverse(), usage: { prompt_tokens: tokens, total_tokens: tokens } });
  });
  return { ...server, embedded, config: { provider: 'generic-url', baseUrl: `${server.url}/v1`, model: 'bag' } };
}
