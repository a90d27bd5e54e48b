import { Readable } from 'node:stream';
import { setImmediate as breathe } from 'node:timers/promises';
import { z } from 'zod';
import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import { fieldOf } from '@/lib/json';
import type { ModelConfig } from '../endpoint';
import type { Caller } from '../types';
import { callMedia } from './call';
import type { Format } from './formats';

/** Opus at 6 kbit/s, the lowest rate of the accepted codecs. */
const LEAST_BYTES_PER_SECOND = 750;
const LIKELY_BYTES_PER_SECOND = 8000;
const MOST_TOKENS = { inputPerSecond: 50, outputPerSecond: 25, input: 128, output: 2048 };
const LIKELY_TOKENS = { inputPerSecond: 17, outputPerSecond: 4, input: 0, output: 0 };

const READING_MS = 3000;
const PIECE_BYTES = 16 * 1024;

/** These models stop there, some ten minutes into speech, and answer 200. */
const CAPPED = { model: /^gpt-4o(-mini)?-transcribe(?!-diarize)/, outputTokens: 2000 };

const transcript = z.object({ text: z.string(), usage: z.unknown().optional() });

interface Recording {
  content: Uint8Array;
  format: Format;
  language?: string;
  prompt?: string;
}

/** The parser takes half a minute over a file of millions of empty chunks, and would not let go of the thread. */
async function* inPieces(content: Uint8Array) {
  const deadline = Date.now() + READING_MS;
  for (let at = 0; at < content.length; at += PIECE_BYTES) {
    if (Date.now() > deadline) throw new Error('Its length takes too long to read.');
    yield await breathe(content.subarray(at, at + PIECE_BYTES));
  }
}

/** A header may be silent about the length, as a browser's recording is, or wrong. So the size has its say too. */
async function lengthOf({ content, format }: Recording) {
  const { parseStream } = await import('music-metadata');
  const stream = Readable.from(inPieces(content), { objectMode: false }).on('error', () => {});
  const about = { mimeType: format.mediaType, size: content.length };
  const parsed = await parseStream(stream, about, { duration: true, skipCovers: true }).catch(() => {});
  stream.destroy();
  const { duration = 0, codec, bitrate = 0 } = parsed?.format ?? {};
  const stated = Number.isFinite(duration) && duration > 0 ? Math.ceil(duration) : undefined;
  const leastRate = format.extension === 'wav' && codec === 'PCM' && bitrate > 0 ? bitrate / 8 : LEAST_BYTES_PER_SECOND;
  return { stated, atMost: Math.max(stated ?? 0, Math.ceil(content.length / leastRate)) };
}

export async function transcribe(config: ModelConfig, recording: Recording, budget: Budget, caller: Caller) {
  const { content, format, language, prompt } = recording;
  const { stated, atMost } = await lengthOf(recording);
  const size = (seconds: number, rates: typeof MOST_TOKENS) => ({
    units: seconds,
    tokens: {
      input: rates.input + Buffer.byteLength(prompt ?? '') + seconds * rates.inputPerSecond,
      output: rates.output + seconds * rates.outputPerSecond,
    },
  });
  // The endpoint tells the format from the name.
  const file = new File([content as Uint8Array<ArrayBuffer>], `audio.${format.extension}`, { type: format.mediaType });
  const { text, cutBy } = await callMedia(
    config,
    {
      unit: 'seconds',
      atMost: size(atMost, MOST_TOKENS),
      likely: size(stated ?? Math.min(atMost, Math.ceil(content.length / LIKELY_BYTES_PER_SECOND)), LIKELY_TOKENS),
      async send(client, { model }) {
        // This model refuses more than 30 seconds in one block.
        const chunking = model.includes('transcribe-diarize') && { chunking_strategy: 'auto' as const };
        const request = { file, model, language, prompt, response_format: 'json' as const, ...chunking };
        const { text, usage } = transcript.parse(
          await client.audio.transcriptions.create(request, { signal: caller.signal }),
        );
        const billed = Number(fieldOf(usage, 'seconds'));
        const isCut = CAPPED.model.test(model) && Number(fieldOf(usage, 'output_tokens')) >= CAPPED.outputTokens;
        return { result: { text, cutBy: isCut && model }, usage, units: billed > 0 ? billed : stated };
      },
    },
    budget,
    caller,
  );
  if (!cutBy) return text;
  const message = `Model "${cutBy}" writes at most ${CAPPED.outputTokens} tokens, and the recording says more. Use whisper-1, or split the recording.`;
  throw new MillraceError('REPLY_TOO_LONG', message);
}
