import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findJson } from './reply';
import { splitThinking, ThinkSplitter } from './thinking';

it('keeps reasoning out of the reply wherever the chunks are cut', () => {
  const text = '<think>a < b, </thin> too</think>\n\nSo 1 <2 and <thing>. <think>more</think>End <th';
  const property = fc.property(fc.array(fc.nat(text.length)), (cuts) => {
    const seen = { reply: '', reasoning: '' };
    const splitter = new ThinkSplitter((channel, piece) => {
      seen[channel] += piece;
    });
    const bounds = [0, ...cuts.sort((a, b) => a - b)];
    for (const [index, start] of bounds.entries()) splitter.write(text.slice(start, bounds[index + 1]));
    splitter.end();
    expect(seen).toEqual({ reply: 'So 1 <2 and <thing>. End <th', reasoning: 'a < b, </thin> toomore' });
  });
  fc.assert(property, { seed: 1 });
});

it.each([
  ['  indented\n', '  indented\n', ''],
  ['<think>never closed', '', 'never closed'],
  ['opened by the template\n</think>\nYes', 'Yes', 'opened by the template\n'],
  ['Write <think> first.', 'Write <think> first.', ''],
  ['End with </think> then.', 'End with </think> then.', ''],
])('splits %j', (text, reply, reasoning) => {
  expect(splitThinking(text)).toEqual({ reply, reasoning });
});

it.each([
  ['{"code":"```1```"}', { code: '```1```' }],
  ['Here [it] is:\n```json\n{"n":2}\n```\nDone.', { n: 2 }],
  ['Sure: [1, 2].', [1, 2]],
  ['null', null],
  ['[{"a":1},{"b"', undefined],
  ['No.', undefined],
])('finds the JSON in %j', (reply, value) => {
  expect(findJson(reply)?.value).toEqual(value);
});
