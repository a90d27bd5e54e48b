import { expect, it } from 'vitest';
import { runOutputParser } from '@/lib/nodes/processing/output-parser/run';
import { fakeCompletions } from '../support/fake-completions';
import { fakeStep } from '../support/fake-step';

const parse = (text, model?) => fakeStep({ model }).run(runOutputParser, { text });

it.each([
  ['<think>{"a":0}</think>Sure:\n```json\n{"a":1}\n```', { a: 1 }, 'no'],
  ['For {name} [1], it\'s {"a":"}"} and then {"b":2}', { a: '}' }, 'no'],
  ['Like {"a":0}:\n```\n[1, 2]\n```', [1, 2], 'no'],
  ['{"a":"<think>x</think>"}', { a: '<think>x</think>' }, 'no'],
  [
    "{a: 'it}', ok: True, none: None, // why\n list: [1, 2,],}",
    { a: 'it}', ok: true, none: null, list: [1, 2] },
    'syntax',
  ],
  ['{“a”: 1\n "b": "two\nlines"}', { a: 1, b: 'two\nlines' }, 'syntax'],
])('reads %j', async (text, value, repaired) => {
  expect(await parse(text)).toEqual({ value, repaired });
});

it.each([
  'Sorry, I cannot.',
  'As shown in [1], no.',
  '{note: this is prose}',
  '{"a": }',
  '{"a": [1, 2, ...]}',
  '{"a": 1}, "b": 2}',
  '[{"a":1},{"a":2},{"a"',
  '{"a": {"b": 1}, "c": "cut',
])('makes nothing of %j', async (text) => {
  await expect(parse(text)).rejects.toMatchObject({ code: 'INVALID_JSON' });
});

it('asks a wired model once, and never to finish what was cut off', async () => {
  const { config, requests } = await fakeCompletions(() => ({ say: 'Still prose.' }));
  await expect(parse('{"a": [1, 2', config)).rejects.toThrow(/stops before its end/);
  await parse('{"a": 1}', config);
  expect(requests).toHaveLength(0);
  await expect(parse('Prose.', config)).rejects.toThrow(/could not fix/);
  expect(requests).toHaveLength(1);
});
