import { expect, it } from 'vitest';
import { schemaOf, shapeOf } from './shape';

const having = (member) => ({ type: 'object', properties: { member } });

it.each([
  having({}),
  having({ type: 'integer', description: 'How many' }),
  having({ type: 'string', enum: ['a', 'b'] }),
  having({ type: 'array', items: { type: 'array', items: {} } }),
  having({
    type: 'array',
    items: { ...having({ type: 'boolean' }), required: ['member'], additionalProperties: false },
  }),
  JSON.parse('{"type":"object","description":"All","properties":{"__proto__":{"type":"number"}}}'),
])('gives back %j as it came', (schema) => {
  expect(schemaOf(shapeOf(schema))).toEqual(schema);
});

it.each([
  having({ type: 'string', pattern: '^a' }),
  having({ type: ['string', 'null'] }),
  having({ type: 'number', enum: [1] }),
  having({ type: 'string', enum: ['a'], default: 'a' }),
  having({ type: 'array', items: {}, minItems: 1 }),
  having({ type: 'array', items: { description: 'One' } }),
  having({ $ref: '#' }),
  having(true),
  { type: 'object', required: ['unlisted'] },
  { type: 'object', additionalProperties: { type: 'string' } },
  '{"type":',
])('leaves %j to JSON', (schema) => {
  expect(shapeOf(schema)).toBeUndefined();
});

it('leaves out a member with no name, or with one that is taken', () => {
  const members = [
    { name: 'member', type: 'number', required: false },
    { name: 'member', type: 'string', required: true },
    { name: '', type: 'string', required: true },
  ];
  expect(schemaOf({ type: 'object', members })).toEqual(having({ type: 'number' }));
});
