import type { LanguageModelV4Content } from '@ai-sdk/provider';
import { isObject, parseJson } from '@/lib/json';
import { jsonSpans } from './json-spans';
import { splitThinking } from './thinking';
import type { ChatResult } from './types';

/** The JSON in a reply: all of it, or what a code fence holds, or its first object or list. */
export function findJson(reply: string): { text: string; value: unknown } | undefined {
  const unfenced = reply.trim().replace(/^```(?:json)?|```$/gi, '');
  for (const text of [unfenced, ...jsonSpans(reply).spans]) {
    const value = parseJson(text);
    if (value !== undefined) return { text: text.trim(), value };
  }
  return undefined;
}

type Reply = Pick<ChatResult, 'reply' | 'reasoning' | 'toolCalls' | 'message'>;

export function readReply(content: LanguageModelV4Content[]): Reply {
  const read: Reply = { reply: '', reasoning: '', toolCalls: [], message: { role: 'assistant', content: [] } };
  const parts = read.message.content;
  for (const part of content) {
    const signed = part.providerMetadata && { providerOptions: part.providerMetadata };
    if (part.type === 'reasoning') {
      read.reasoning += part.text;
      parts.push({ type: 'reasoning', text: part.text, ...signed });
    } else if (part.type === 'text') {
      const { reply, reasoning } = splitThinking(part.text);
      read.reply += reply;
      read.reasoning += reasoning;
      if (reply.trim() !== '') parts.push({ type: 'text', text: reply, ...signed });
    } else if (part.type === 'tool-call') {
      const { toolCallId, toolName } = part;
      const input = parseJson(part.input.trim() || '{}') ?? part.input;
      read.toolCalls.push({ id: toolCallId, name: toolName, input });
      // Providers refuse a history in which a call's arguments are not an object.
      parts.push({ type: 'tool-call', toolCallId, toolName, input: isObject(input) ? input : {}, ...signed });
    }
  }
  return read;
}
