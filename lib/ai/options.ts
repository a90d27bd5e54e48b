import type { LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { Endpoint } from './endpoint';
import { Refusal } from './failure';
import type { ChatRequest } from './types';

/** OpenAI's JSON mode demands this word, and a provider with no such mode has nothing else to go by. */
function jsonInstruction({ schema }: NonNullable<ChatRequest['json']>): string {
  return `Reply with JSON only.${schema ? ` It must match this JSON Schema: ${JSON.stringify(schema)}` : ''}`;
}

/** What a model may turn down while still able to answer. */
type Optional = 'stream' | 'temperature' | 'responseFormat';

const COMPLAINTS: [Optional, RegExp][] = [
  ['temperature', /temperature/i],
  ['responseFormat', /response_format|text\.format|output_(config\.)?format/],
  ['stream', /\bstream(ing|_options)?\b/i],
];

/** The option, of those sent, that a refusal complains of. */
export function refusedOption(error: unknown, sent: Partial<Record<Optional, unknown>>): Optional | undefined {
  if (!(error instanceof Refusal) || ![400, 422, 501].includes(error.status)) return undefined;
  return COMPLAINTS.find(([option, words]) => sent[option] !== undefined && words.test(error.message))?.[0];
}

/** The reply's limit is the meter's to set. */
export type CallOptions = Omit<LanguageModelV4CallOptions, 'maxOutputTokens' | 'abortSignal'>;

export function callOptions({ provider, temperature }: Endpoint, request: ChatRequest): CallOptions {
  const { messages, tools, json } = request;
  const system = [request.system, json && jsonInstruction(json)].filter(Boolean).join('\n\n');
  const options: CallOptions = {
    prompt: system ? [{ role: 'system', content: system }, ...messages] : messages,
    tools: tools?.length ? tools.map((tool) => ({ type: 'function', ...tool })) : undefined,
    responseFormat: json && { type: 'json', schema: json.schema },
    temperature,
  };
  // Strict mode refuses most schemas that people write. With `store` on, OpenAI would keep the conversation.
  if (provider === 'openai') options.providerOptions = { openai: { store: false, strictJsonSchema: false } };
  if (provider === 'generic-url' && json?.schema) options.providerOptions = { generic: { strictJsonSchema: false } };
  return options;
}
