import type { Budget } from '@/lib/engine/spending';
import { fieldOf } from '@/lib/json';
import type { Endpoint, ModelConfig } from '../endpoint';
import { EVENT_STREAM } from '../providers/transport';
import { cutShort } from '../stream';
import type { Caller } from '../types';
import { callMedia, type MediaCall } from './call';
import { formatOf } from './formats';
import { piecesOf } from './pieces';

/** OpenAI's spec allows 4,096 characters, but its GPT voices refuse over 2,000 tokens, and a byte can be a token. */
const PIECE_BYTES = { most: 1950, least: 400 };
const MOST_TOKENS_PER_BYTE = 16;
const LIKELY_TOKENS_PER_BYTE = 1.5;
const FRAMING_TOKENS = 256;

interface Speech {
  text: string;
  voice: string;
  instructions?: string;
  speed?: number;
}

/** Only events carry the token count. The tts-1 models have none, and other servers rarely do. */
const sendsEvents = ({ provider, model }: Endpoint) => provider === 'openai' && !model.startsWith('tts-1');

/** Hands the sound to `take` as it comes, and gives the usage, if any. */
async function listen(response: Response, take: (sound: Uint8Array) => void): Promise<unknown> {
  if (!response.headers.get('content-type')?.startsWith(EVENT_STREAM)) {
    for await (const sound of response.body ?? []) take(sound);
    return undefined;
  }
  const { Stream } = await import('openai/streaming');
  for await (const event of Stream.fromSSEResponse(response, new AbortController())) {
    const type = fieldOf(event, 'type');
    if (type === 'speech.audio.delta') take(Buffer.from(String(fieldOf(event, 'audio')), 'base64'));
    if (type === 'speech.audio.done') return fieldOf(event, 'usage');
  }
  throw cutShort();
}

function callFor({ text: input, voice, instructions, speed }: Speech, signal: AbortSignal): MediaCall<Buffer> {
  const bytes = Buffer.byteLength(input);
  const written = bytes + Buffer.byteLength(instructions ?? '');
  const spoken = (perByte: number) => Math.ceil((bytes * perByte) / Math.min(speed ?? 1, 1));
  const units = [...input].length;
  return {
    unit: 'characters',
    atMost: {
      units,
      tokens: { input: written + FRAMING_TOKENS, output: spoken(MOST_TOKENS_PER_BYTE) + FRAMING_TOKENS },
    },
    likely: { units, tokens: { input: Math.ceil(written / 3), output: spoken(LIKELY_TOKENS_PER_BYTE) } },
    async send(client, endpoint, emit) {
      const request = { model: endpoint.model, input, voice, instructions, speed };
      const response = await client.audio.speech.create(
        { ...request, response_format: 'mp3', stream_format: sendsEvents(endpoint) ? 'sse' : undefined },
        { signal },
      );
      const sounds: Uint8Array[] = [];
      const usage = await listen(response, (sound) => {
        sounds.push(sound);
        emit?.('audio', Buffer.from(sound).toString('base64'));
      });
      const result = Buffer.concat(sounds);
      if (formatOf('audio', result)?.extension !== 'mp3') throw new Error('The answer is not MP3 audio.');
      return { result, units, usage };
    },
  };
}

/** The text as MP3, whose frames stand alone, so the pieces of a long text are simply joined. */
export async function speak(config: ModelConfig, speech: Speech, budget: Budget, caller: Caller): Promise<Buffer> {
  const sounds = caller.paidFor?.<string>('speech') ?? [];
  const room = PIECE_BYTES.most - Math.ceil(Buffer.byteLength(speech.instructions ?? '') / 2);
  const pieces = piecesOf(speech.text, Math.max(room, PIECE_BYTES.least)).filter((piece) => piece.trim() !== '');
  for (const text of pieces.slice(sounds.length)) {
    const sound = await callMedia(config, callFor({ ...speech, text }, caller.signal), budget, caller);
    sounds.push(sound.toString('base64'));
  }
  return Buffer.concat(sounds.map((sound) => Buffer.from(sound ?? '', 'base64')));
}
