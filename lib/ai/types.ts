import type {
  JSONSchema7,
  LanguageModelV4FinishReason,
  LanguageModelV4ReasoningPart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultPart,
} from '@ai-sdk/provider';
import type { Meter } from '@/lib/engine/spending';
import type { Channel } from '@/lib/engine/streaming';
import type { JsonObject } from '@/lib/json';
import type { Outbound } from '@/lib/platform/outbound';
import type { Offers } from './offered';

/** Its data is the picture's bytes, or the text that stands in for them. */
export interface ImagePart {
  type: 'file';
  mediaType: string;
  data: { type: 'data'; data: Buffer | string };
}

/** Its parts carry the provider's signatures, so hand it back unchanged. */
export interface AssistantMessage {
  role: 'assistant';
  content: (LanguageModelV4TextPart | LanguageModelV4ReasoningPart | LanguageModelV4ToolCallPart)[];
}

/** The part of the AI SDK's prompt format that is used here. Without a picture, JSON can hold it. */
export type Message =
  | { role: 'user'; content: (LanguageModelV4TextPart | ImagePart)[] }
  | AssistantMessage
  | { role: 'tool'; content: LanguageModelV4ToolResultPart[] };

export interface ChatRequest {
  system?: string;
  messages: Message[];
  tools?: { name: string; description?: string; inputSchema: JSONSchema7 }[];
  /** Asks for JSON. Not every provider can enforce it, so the reply still needs checking. */
  json?: { schema?: JSONSchema7 };
  /** The reply is for a node to read, not for people, so it is never streamed. */
  silent?: boolean;
}

export interface Usage {
  /** Cached tokens included. */
  inputTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  totalTokens: number;
  costUsd: number | null;
}

export interface ChatResult {
  reply: string;
  reasoning: string;
  /** `input` is the text as the model wrote it, if that is not JSON. */
  toolCalls: { id: string; name: string; input: unknown }[];
  message: AssistantMessage;
  finishReason: LanguageModelV4FinishReason['unified'];
  usage: Usage;
  /** The link of the fallback chain that answered. */
  model: string;
}

export type Emit = (channel: Channel, text: string) => void;

/** What a call needs of the step that makes it. */
export interface Caller {
  readonly outbound: Outbound;
  readonly offers: Offers;
  readonly meter: Meter;
  readonly signal: AbortSignal;
  readonly listening: boolean;
  stream: Emit;
  note(details: JsonObject): void;
  /** As a step has it. Outside a run there is nothing to resume. */
  paidFor?<Item>(key: string): (Item | null)[];
  mask(text: string): string;
}

/** The part of a caller whom nobody follows or cancels. */
export const unwatched = () => ({ signal: new AbortController().signal, listening: false, stream() {}, note() {} });
