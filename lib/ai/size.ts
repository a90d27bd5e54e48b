import type { LanguageModelV4CallOptions, LanguageModelV4Message } from '@ai-sdk/provider';

// What chat templates add: a preamble, markers around each part, and instructions on calling tools or keeping to a schema.
const PREAMBLE_TOKENS = 128;
const PART_TOKENS = 16;
const TOOL_USE_TOKENS = 640;

/** The largest picture at Qwen-VL's resolution. gpt-4o-mini bills 2,833 tokens, and 5,667 for each of up to 8 tiles. */
const imageTokens = (model: string) => (model.includes('gpt-4o-mini') ? 48_169 : 16_384);
const LIKELY_IMAGE_TOKENS = 1500;
const LIKELY_BYTES_PER_TOKEN = 3;

export interface InputSize {
  /** No tokenizer makes more tokens than there are bytes. */
  atMost: number;
  likely: number;
}

type Part = Exclude<LanguageModelV4Message['content'], string>[number];

// Reasoning that goes back encrypted is counted too, and is at least as long as what it hides.
const textOf = (part: Part) => (part.type === 'text' ? part.text : JSON.stringify(part));

/** `added` is the most that the server is known to put around any prompt. */
export function inputSize(
  { prompt, tools, responseFormat }: LanguageModelV4CallOptions,
  model: string,
  added: number,
): InputSize {
  let [bytes, images, allowance] = [added, 0, PREAMBLE_TOKENS];
  for (const { content } of prompt) {
    for (const part of typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content) {
      allowance += PART_TOKENS;
      if (part.type === 'file') images++;
      else bytes += Buffer.byteLength(textOf(part));
    }
  }
  for (const extra of [tools, responseFormat?.type === 'json' && responseFormat.schema]) {
    if (!extra) continue;
    bytes += Buffer.byteLength(JSON.stringify(extra));
    allowance += TOOL_USE_TOKENS;
  }
  return {
    atMost: bytes + allowance + images * imageTokens(model),
    likely: Math.ceil(bytes / LIKELY_BYTES_PER_TOKEN) + images * LIKELY_IMAGE_TOKENS,
  };
}
