import type { ChatRequest, ChatResult } from '@/lib/ai';

export const saying = (text: string): ChatRequest => ({
  messages: [{ role: 'user', content: [{ type: 'text', text }] }],
});

export const weather: ChatRequest = {
  ...saying('Weather?'),
  tools: [{ name: 'get_weather', inputSchema: { type: 'object', properties: { city: { type: 'string' } } } }],
};

/** The next round, after a trip through JSON as in the journal. */
export function answering({ message, toolCalls }: ChatResult): ChatRequest {
  const output = { type: 'text', value: '21 °C' };
  const content = toolCalls.map(({ id, name }) => ({ type: 'tool-result', toolCallId: id, toolName: name, output }));
  return JSON.parse(
    JSON.stringify({ ...weather, messages: [...weather.messages, message, { role: 'tool', content }] }),
  );
}

export const PNG = Buffer.from('89504e470d0a1a0a', 'hex');
