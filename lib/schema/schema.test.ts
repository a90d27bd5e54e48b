import { expect, it } from 'vitest';
import { inputField } from '@/lib/graph/inputs';
import { inlineRefs, matchesPattern, schemaOfInputs, validateJson } from '.';
import { schemaField } from './field';

const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const invalidSchema = expect.objectContaining({ code: 'INVALID_SCHEMA' });
const doubling = {
  $defs: Object.fromEntries(
    Array.from({ length: 41 }, (_, n) => [n, n < 40 ? { allOf: [ref(`${n + 1}`), ref(`${n + 1}`)] } : {}]),
  ),
  ...ref('0'),
};

it('names the most specific faults, and leaves the schema as it was', () => {
  const line = Object.freeze({ type: 'object', properties: { 'unit price': { type: 'number' } }, required: ['sku'] });
  const schema = Object.freeze({
    $defs: { line },
    properties: { lines: { items: { anyOf: [ref('line'), { type: 'null' }] } }, size: { enum: ['S', 'M'] } },
    additionalProperties: false,
  });
  expect(validateJson(schema, { lines: [null, { sku: 1 }] })).toEqual([]);
  expect(validateJson(schema, { lines: [null, { 'unit price': '5' }, 7], size: 'L', extra: 1 })).toEqual([
    { path: '$.lines[1]', message: '"sku" is required.' },
    { path: '$.lines[1]["unit price"]', message: 'Expected "number", not "string".' },
    { path: '$.lines[2]', message: 'Fits none of the allowed forms.' },
    { path: '$.size', message: 'Must be one of ["S","M"].' },
    { path: '$.extra', message: 'Is not allowed.' },
  ]);
});

it('runs patterns that would backtrack for ever', () => {
  const [pattern, text, native] = ['^(a+)+$', `${'a'.repeat(5000)}!`, RegExp];
  expect([matchesPattern(pattern, text), matchesPattern('\\p{L}\\u00e9', '1жé')]).toEqual([false, true]);
  expect(validateJson({ pattern }, text)).toHaveLength(1);
  expect(validateJson({ elsewhere: { pattern }, $ref: '#/elsewhere' }, text)).toHaveLength(1);
  expect(validateJson({ patternProperties: { [pattern]: false } }, { [text]: 1, aa: 1 })).toMatchObject([
    { path: '$.aa' },
  ]);
  expect(RegExp).toBe(native);
});

it.each([
  ['text', 'text'],
  ['an unknown type', { properties: { a: { type: 'text' } } }],
  ['a misplaced required', { properties: { a: { required: true } } }],
  ['a reference to nothing', { properties: { a: ref('gone') } }],
  ['a backreference', { pattern: '(a)\\1' }],
  ['a reference to itself', { $ref: '#' }],
  ['references that double at each step', doubling],
])('refuses %s as a schema', (_, schema) => {
  expect(() => validateJson(schema, 1)).toThrow(invalidSchema);
});

it.each(['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'])(
  'reads %s',
  ($schema) => {
    expect(validateJson({ $schema, type: 'string' }, 1)).toHaveLength(1);
  },
);

it('checks long lists, and refuses to compare their items pair by pair', () => {
  const numbers = Array.from({ length: 200_000 }, (_, n) => n);
  expect(validateJson({ items: { type: 'number' } }, numbers)).toEqual([]);
  expect(validateJson({ items: { type: 'string' } }, numbers)).toMatchObject([{ path: '$[0]' }]);
  expect(validateJson({ uniqueItems: true }, [...numbers.slice(0, 500), 499])).toHaveLength(1);
  expect(() => validateJson({ uniqueItems: true }, numbers)).toThrow(/Deduplicate/);
});

it('writes references out, except those that recur', () => {
  const city = { type: 'object', required: ['name'] };
  expect(inlineRefs({ $defs: { city }, ...ref('city') })).toEqual(city);
  expect(inlineRefs({ $defs: { city }, properties: { to: { ...ref('city'), description: 'Where' } } })).toEqual({
    properties: { to: { ...city, description: 'Where' } },
  });
  expect(validateJson(inlineRefs({ $defs: { city }, ...ref('city'), required: ['zip'] }), {})).toHaveLength(2);
  const tree = { type: 'object', properties: { child: ref('tree') } };
  expect(inlineRefs({ $defs: { tree }, ...ref('tree') })).toEqual({ ...tree, $defs: { tree } });
  expect(JSON.stringify(inlineRefs(doubling)).length).toBeLessThan(1e6);
});

it('describes declared inputs', () => {
  const inputs = [
    { name: 'city', type: 'text', description: 'Where' },
    { name: 'rest', optional: true },
  ];
  expect(schemaOfInputs(inputs.map((input) => inputField.parse(input)))).toEqual({
    type: 'object',
    properties: { city: { type: 'string', description: 'Where' }, rest: {} },
    required: ['city'],
  });
});

it('takes a schema in a config as an object or as text', () => {
  const field = schemaField('Schema');
  expect(field.parse('{"type":"object"}')).toEqual(field.parse({ type: 'object' }));
  expect(['{', '[]', { type: 'text' }, undefined].filter((written) => field.safeParse(written).success)).toEqual([]);
});
