import { z } from 'zod';
import { isObject, type JsonObject } from '@/lib/json';

const each = <Shape>(names: string, shape: Shape) => Object.fromEntries(names.split(' ').map((name) => [name, shape]));

const schema = z.union([z.boolean(), z.looseObject({})], { error: 'Give a schema' });
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'] as const;
const names = z.array(z.string());

/** Keywords that hold a subschema or a list of them. */
const HOLDERS = {
  ...each('additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties', schema),
  ...each('propertyNames not if then else', schema),
  ...each('allOf anyOf oneOf prefixItems', z.array(schema)),
  items: z.union([schema, z.array(schema)], { error: 'Give a schema' }),
};

/** Keywords that hold subschemas by name. */
const MAPS = {
  ...each('properties patternProperties dependentSchemas $defs definitions', z.record(z.string(), schema)),
  dependencies: z.record(z.string(), z.union([schema, names])),
};

/** One level of a schema. The validator itself takes `minimum: "a"` or `type: "text"` without a word. */
export const keywords = z
  .object({
    ...HOLDERS,
    ...MAPS,
    ...each('$ref $dynamicRef $schema $id $anchor pattern format', z.string()),
    ...each('minimum maximum multipleOf', z.number()),
    ...each('exclusiveMinimum exclusiveMaximum', z.union([z.number(), z.boolean()])),
    ...each('minLength maxLength minItems maxItems minProperties maxProperties', z.int().min(0)),
    ...each('minContains maxContains', z.int().min(0)),
    type: z.union([z.enum(TYPES), z.array(z.enum(TYPES))], { error: `Give one of ${TYPES.join(', ')}` }),
    required: names,
    dependentRequired: z.record(z.string(), names),
    enum: z.array(z.unknown()),
    uniqueItems: z.boolean(),
  })
  .partial();

function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** A copy with each direct subschema changed. What `const`, `enum` and `default` hold is data, and stays. */
export function mapSubschemas(parent: JsonObject, change: (subschema: JsonObject) => unknown): JsonObject {
  const one = (value: unknown) => (isObject(value) ? change(value) : value);
  return mapValues(parent, (value, keyword) => {
    if (Object.hasOwn(HOLDERS, keyword)) return Array.isArray(value) ? value.map(one) : one(value);
    return Object.hasOwn(MAPS, keyword) && isObject(value) ? mapValues(value, one) : value;
  });
}
