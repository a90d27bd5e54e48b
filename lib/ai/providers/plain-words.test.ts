import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { gather } from '../stream';
import { compatibleModel } from './compatible';

const event = (delta, finish_reason = null, more = {}) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }], ...more })}\n\n`;
const usage = { prompt_tokens: 3, completion_tokens: 4 };
const EVENTS = [
  event({ role: 'assistant', content: '' }),
  event({ content: 'Zażółć 🌊', tool_calls: null }, null, { usage: null }),
  event({ content: ' more\n\n' }),
  event({ content: '<think>' }),
  event({ reasoning_content: 'Hm.' }),
  event({ reasoning: 'So', content: 'Yes' }),
  event({ content: [{ type: 'text', text: 'In parts' }] }),
  event({ refusal: 'No' }),
  event({ tool_calls: [{ index: 0, id: 'call_1', function: { name: 'add', arguments: '{}' } }] }),
  event({ content: 'Counted' }, null, { usage }),
  event({ content: 'Last' }, 'length'),
  event({ content: 'Windows' }).replaceAll('\n', '\r\n'),
  ': still here\n\n',
  'data: {"error":{"message":"Overloaded"}}\n\n',
  'data: {"choices":\n\n',
];
const END = `${event({}, 'stop')}data: ${JSON.stringify({ choices: [], usage })}\n\ndata: [DONE]\n\n`;

/** All that comes of these bytes, when they arrive so many at a time. */
async function read(text, size, wrap) {
  const bytes = Buffer.from(text);
  const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
    bytes.subarray(n * size, (n + 1) * size),
  );
  const outbound = { request: async () => ({ status: 200, headers: {}, body: Readable.from(pieces) }) };
  const model = wrap(compatibleModel(outbound, { baseUrl: 'http://model.invalid' }, 'a'));
  const shown = [];
  const outcome = await gather(model, { prompt: [] }, (...piece) => shown.push(piece)).catch(({ message }) => message);
  // The SDK makes up a random id for a call whose own is taken.
  return JSON.stringify({ shown, outcome }).replace(/"toolCallId":"[\da-z]{16}"/gi, '');
}

it('reads any stream as the SDK alone does, wherever it is cut', async () => {
  const sdkAlone = (model) => ({ doStream: ({ early: _, ...options }) => model.doStream(options) });
  const events = fc.array(fc.oneof(fc.constantFrom(...EVENTS.slice(0, 6)), fc.constantFrom(...EVENTS)));
  await fc.assert(
    fc.asyncProperty(
      events,
      fc.constantFrom(END, END, ''),
      fc.integer({ min: 3, max: 400 }),
      async (some, end, size) => {
        const text = some.join('') + end;
        expect(await read(text, size, (model) => model)).toEqual(await read(text, 1000, sdkAlone));
      },
    ),
    { numRuns: 200 },
  );
});
