import { randomUUID } from 'node:crypto';
import type {
  LanguageModelV4Content,
  LanguageModelV4GenerateResult,
  LanguageModelV4Message,
  LanguageModelV4ToolResultOutput,
} from '@ai-sdk/provider';
import { z } from 'zod';
import { asText } from '@/lib/json';
import { cutShort } from '../stream';

const resultText = (output: LanguageModelV4ToolResultOutput) =>
  output.type === 'execution-denied' ? (output.reason ?? 'Denied.') : asText(output.value);

export function toOllamaMessages(message: LanguageModelV4Message): object[] {
  if (message.role === 'system') return [{ role: 'system', content: message.content }];
  const turn = { role: message.role, content: '', thinking: '', images: [] as unknown[], tool_calls: [] as object[] };
  const results: object[] = [];
  for (const part of message.content) {
    if (part.type === 'text') turn.content += part.text;
    else if (part.type === 'reasoning') turn.thinking += part.text;
    else if (part.type === 'file' && part.data.type === 'data') turn.images.push(part.data.data);
    else if (part.type === 'tool-call') {
      turn.tool_calls.push({ id: part.toolCallId, function: { name: part.toolName, arguments: part.input } });
    } else if (part.type === 'tool-result') {
      const { toolCallId, toolName, output } = part;
      results.push({ role: 'tool', tool_call_id: toolCallId, tool_name: toolName, content: resultText(output) });
    }
  }
  return message.role === 'tool' ? results : [turn];
}

const toolCall = z.object({
  id: z.string().optional(),
  function: z.object({ name: z.string(), arguments: z.unknown() }),
});

const line = z.object({
  error: z.string().optional(),
  message: z
    .object({
      content: z.string().optional(),
      thinking: z.string().optional(),
      tool_calls: z.array(toolCall).nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

/** A whole answer, or one line of a stream. */
export type Line = z.infer<typeof line>;

export function parseLine(text: string): Line {
  const parsed = line.parse(JSON.parse(text));
  if (parsed.error) throw Object.assign(new Error(parsed.error), { statusCode: 500 });
  return parsed;
}

export function contentOf({ message = {} }: Line): LanguageModelV4Content[] {
  const content: LanguageModelV4Content[] = [];
  if (message.thinking) content.push({ type: 'reasoning', text: message.thinking });
  if (message.content) content.push({ type: 'text', text: message.content });
  for (const { id = randomUUID(), function: call } of message.tool_calls ?? []) {
    content.push({
      type: 'tool-call',
      toolCallId: id,
      toolName: call.name,
      input: JSON.stringify(call.arguments ?? {}),
    });
  }
  return content;
}

export function endOf(last: Line): Pick<LanguageModelV4GenerateResult, 'finishReason' | 'usage'> {
  // Ollama gives up on a model that repeats one token, and says so only by never being done.
  if (!last.done) throw cutShort();
  return {
    finishReason: { unified: last.done_reason === 'length' ? 'length' : 'stop', raw: last.done_reason },
    usage: {
      inputTokens: { total: last.prompt_eval_count, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: last.eval_count, text: undefined, reasoning: undefined },
    },
  };
}
