import { z } from 'zod';
import type { Budget } from '@/lib/engine/spending';
import type { ModelConfig } from '../endpoint';
import type { Caller } from '../types';
import { callMedia } from './call';

const SQUARE = 1024 * 1024;
/** The largest picture that a model may choose for the size `auto`. */
const MOST_PIXELS = 8_294_400;
const MOST_TOKENS_PER_SQUARE = 16_384;
const LIKELY_TOKENS = 4160;
const FRAMING_TOKENS = 128;

const picture = z.union([
  z.object({ b64_json: z.string().min(1) }).transform(({ b64_json }) => Buffer.from(b64_json, 'base64')),
  z.object({ url: z.url({ protocol: /^(https?|data)$/ }) }).transform(({ url }) => url),
]);
const answer = z.object({ data: z.tuple([picture], z.unknown()), usage: z.unknown().optional() });

interface Drawing {
  prompt: string;
  size: string;
  quality?: string;
}

function mostTokens({ size, quality }: Drawing): number {
  const [, width, height] = /^(\d{1,5})x(\d{1,5})$/.exec(size) ?? [];
  const pixels = Math.max(Number(width) * Number(height) || MOST_PIXELS, SQUARE);
  return Math.ceil((pixels / SQUARE) * MOST_TOKENS_PER_SQUARE) * (quality === 'xhigh' || quality === 'max' ? 4 : 1);
}

/** The picture, or its URL. GPT image models refuse `response_format`, so each server answers in its own way. */
export function draw(config: ModelConfig, drawing: Drawing, budget: Budget, caller: Caller): Promise<Buffer | string> {
  const { prompt, size, quality } = drawing;
  const bytes = Buffer.byteLength(prompt);
  return callMedia(
    config,
    {
      unit: 'images',
      atMost: { units: 1, tokens: { input: bytes + FRAMING_TOKENS, output: mostTokens(drawing) } },
      likely: { units: 1, tokens: { input: Math.ceil(bytes / 3), output: LIKELY_TOKENS } },
      async send(client, { model }) {
        // Servers differ in the qualities that they know.
        const request = { model, prompt, size, quality: quality as 'auto' | undefined, n: 1 };
        const { data, usage } = answer.parse(await client.images.generate(request, { signal: caller.signal }));
        return { result: data[0], units: 1, usage };
      },
    },
    budget,
    caller,
  );
}
