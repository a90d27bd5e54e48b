// Nearly every event of a chat completion holds a few words and nothing else. The SDK takes each through a schema and four
// web streams, which costs more than all the rest of its way to the reader. So such events are read here, and the SDK
// gets the stream from the first event that holds anything more.
import { fieldOf, isObject, parseJson } from '@/lib/json';
import type { OutboundResponse } from '@/lib/platform/outbound';
import type { TakePart } from '../stream';

const EVENT_END = '\n\n';
const CARRIAGE_RETURN = 13;
const LONGEST_EVENT_BYTES = 65_536;
const FIELDS = new Set(['role', 'content', 'reasoning_content', 'reasoning']);

/** Hands on an event's words, under the ids that the SDK goes on with. False if it holds more than words. */
function takeWords(event: string, take: TakePart): boolean {
  const chunk = /^data:[^\n]*$/.test(event) ? parseJson(event.slice('data:'.length)) : undefined;
  if (!isObject(chunk) || 'error' in chunk || chunk.usage || !Array.isArray(chunk.choices)) return false;
  const delta = fieldOf(chunk.choices[0], 'delta');
  if (!isObject(delta) || (fieldOf(chunk.choices[0], 'finish_reason') ?? null) !== null) return false;
  for (const name in delta)
    if (delta[name] !== null && !(FIELDS.has(name) && typeof delta[name] === 'string')) return false;
  const { content, reasoning_content, reasoning } = delta as Record<string, string | null | undefined>;
  const thought = reasoning_content ?? reasoning;
  if (thought) take({ type: 'reasoning-delta', id: 'reasoning-0', delta: thought });
  if (content) take({ type: 'text-delta', id: 'txt-0', delta: content });
  return true;
}

/** Resolves to the bytes that were read and not taken. */
async function takeOpening(chunks: AsyncIterator<Buffer>, take: TakePart): Promise<Buffer> {
  let held: Buffer = Buffer.alloc(0);
  while (held.length < LONGEST_EVENT_BYTES) {
    const { done, value } = await chunks.next();
    if (done) break;
    held = held.length > 0 ? Buffer.concat([held, value]) : value;
    // Lines may also end in other ways, which the SDK knows.
    if (held.includes(CARRIAGE_RETURN)) break;
    for (let end = held.indexOf(EVENT_END); end >= 0; end = held.indexOf(EVENT_END)) {
      if (!takeWords(held.toString('utf8', 0, end), take)) return held;
      held = held.subarray(end + EVENT_END.length);
    }
  }
  return held;
}

/** Gives the words with which a stream begins to `take`, and resolves to the rest of it. */
export async function afterPlainWords({ status, body }: OutboundResponse, take: TakePart): Promise<Response> {
  const chunks = body[Symbol.asyncIterator]();
  const held = await takeOpening(chunks, take).catch((error) => {
    body.destroy();
    throw error;
  });
  const rest = new ReadableStream({
    start: (controller) => controller.enqueue(held),
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
  return { ok: true, status, headers: new Map(), body: rest } as unknown as Response;
}
