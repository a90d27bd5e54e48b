import { expect, it } from 'vitest';
import { readInputs } from './typed-text';

const read = (field, text, initial = undefined) =>
  readInputs([{ name: 'a', ...field }], new Map(text === undefined ? [] : [['a', text]]), initial);

it.each([
  ['text', '12', '12'],
  ['number', '1.50', 1.5],
  ['list', '[1]', [1]],
  ['any', '12', 12],
  ['any', 'Hello', 'Hello'],
  ['any', '12345678901234567890', '12345678901234567890'],
])('reads a field of type %s holding %s', (type, text, a) => expect(read({ type }, text)).toEqual({ a }));

it('keeps the type of an initial value that was not touched', () => {
  expect(read({ type: 'any' }, undefined, { a: '12' })).toEqual({ a: '12' });
});

it('leaves an untouched default to the server, and lets text be cleared', () => {
  expect(read({ type: 'text', default: 'Hi' }, undefined)).toEqual({});
  expect(read({ type: 'text', default: 'Hi' }, '')).toEqual({ a: '' });
});

it.each([
  ['text', '', 'is required'],
  ['list', '[1,', 'is not valid JSON'],
  ['list', '{}', 'must be a list'],
])('refuses a field of type %s holding %j', (type, text, message) =>
  expect(() => read({ type }, text)).toThrow(message),
);
