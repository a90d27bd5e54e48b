import type { ServerResponse } from 'node:http';
import { countTokens } from 'gpt-tokenizer';
import { z } from 'zod';
import { sendEvents, sendJson, serve } from './loopback';

const KEY = 'sk-fake-media-key';
export const PICTURE = Buffer.from('89504e470d0a1a0a', 'hex');

/** What the fake says for a text: the mark of an MP3 file, then the text. */
export const spoken = (text: string) => Buffer.from(`ID3${text}`);

/** Silence at 16,000 bytes a second. */
export function wav(seconds: number, statedSeconds = seconds) {
  const file = Buffer.alloc(44 + seconds * 16_000);
  file.write('RIFF....WAVEfmt ');
  file.writeUInt32LE(file.length - 8, 4);
  file.write('1000000001000100401f0000803e000002001000', 16, 'hex');
  file.write('data', 36);
  file.writeUInt32LE(statedSeconds * 16_000, 40);
  return file;
}

const model = z.string();
const REQUESTS: Record<string, z.ZodType<{ model: string; [field: string]: unknown }>> = {
  '/v1/audio/speech': z
    .strictObject({
      model,
      input: z.string().min(1).max(4096),
      voice: z.string(),
      instructions: z.string().max(4096).optional(),
      speed: z.number().min(0.25).max(4).optional(),
      response_format: z.literal('mp3'),
      stream_format: z.enum(['sse', 'audio']).optional(),
    })
    .refine((request) => request.model !== 'tts-1' || request.stream_format !== 'sse', 'sse is not supported')
    .refine(
      ({ model, input }) => !model.startsWith('gpt') || countTokens(input) <= 2000,
      'Over the limit of 2000 tokens',
    ),
  '/v1/audio/transcriptions': z
    .strictObject({
      model,
      file: z.file().refine(({ name }) => /\.(flac|mp3|mp4|mpeg|mpga|m4a|ogg|wav|webm)$/.test(name), 'Unknown format'),
      language: z.string().length(2).optional(),
      prompt: z.string().optional(),
      response_format: z.literal('json'),
      chunking_strategy: z.literal('auto').optional(),
    })
    .refine(
      ({ model, file, chunking_strategy }) =>
        !model.endsWith('diarize') || file.size < wav(30).length || chunking_strategy,
      'chunking_strategy is required',
    ),
  '/v1/images/generations': z.strictObject({
    model,
    prompt: z.string().min(1).max(32_000),
    n: z.int().min(1).max(10),
    size: z.string().regex(/^(auto|\d+x\d+)$/),
    quality: z.enum(['low', 'medium', 'high', 'auto']).optional(),
  }),
};

function answer(url: string, request: z.output<(typeof REQUESTS)[string]>, response: ServerResponse) {
  const usage = { input_tokens: 100, output_tokens: 1000, total_tokens: 1100 };
  if (url.endsWith('generations')) {
    return sendJson(response, { created: 1, data: [{ b64_json: PICTURE.toString('base64') }], usage });
  }
  if (url.endsWith('transcriptions')) {
    const tokens = { ...usage, type: 'tokens', input_token_details: { audio_tokens: 90, text_tokens: 10 } };
    const billed = request.model === 'whisper-1' ? { type: 'duration', seconds: 2 } : tokens;
    return sendJson(response, { text: 'Good morning.', usage: billed });
  }
  const sound = spoken(String(request.input));
  if (request.stream_format !== 'sse') return response.writeHead(200, { 'content-type': 'audio/mpeg' }).end(sound);
  const deltas = [sound.subarray(0, 4), sound.subarray(4)].map((part) => ({
    type: 'speech.audio.delta',
    audio: part.toString('base64'),
  }));
  sendEvents(response, [...deltas, { type: 'speech.audio.done', usage }]);
  response.end();
}

/** OpenAI's endpoints for speech, transcripts and pictures. A script that returns true has answered by itself. */
export async function fakeMedia(script?: (model: string, response: ServerResponse) => unknown) {
  const requests: Record<string, unknown>[] = [];
  const server = await serve(async ({ url, headers, text }, response) => {
    const refuse = (status: number, message: string) => sendJson(response, { error: { message } }, status);
    const type = headers['content-type'] ?? '';
    const isForm = url.endsWith('transcriptions');
    if (headers.authorization !== `Bearer ${KEY}`) return refuse(401, 'Incorrect API key');
    if (!type.startsWith(isForm ? 'multipart/form-data' : 'application/json')) return refuse(415, 'Wrong type');
    const body = new Response(text, { headers: { 'content-type': type } });
    const parsed = REQUESTS[url]?.safeParse(isForm ? Object.fromEntries(await body.formData()) : await body.json());
    if (!parsed) return refuse(404, 'Unknown URL');
    if (parsed.error) return refuse(400, z.prettifyError(parsed.error));
    requests.push(parsed.data);
    if (!(await script?.(parsed.data.model, response))) answer(url, parsed.data, response);
  });
  const config = (name: string) => ({ provider: 'openai', baseUrl: `${server.url}/v1`, apiKey: KEY, model: name });
  return { ...server, requests, config };
}
