import { isObject, type JsonObject } from '@/lib/json';
import { Untranslatable } from '../../translation';
import { fixed } from '../values';
import { parsed } from './http';

function schemaOfExample(example: unknown, isRequired: boolean): JsonObject {
  if (Array.isArray(example))
    return { type: 'array', ...(example.length > 0 && { items: schemaOfExample(example[0], isRequired) }) };
  if (!isObject(example)) return example === null ? {} : { type: typeof example };
  const properties = Object.entries(example).map(([name, value]) => [name, schemaOfExample(value, isRequired)]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(isRequired && { required: Object.keys(example) }),
  };
}

/** A schema that is written out, or made of an example. Newer versions of a node require all of an example's fields. */
export function schemaOf(
  { schemaType, jsonSchemaExample, inputSchema, jsonSchema }: JsonObject,
  isRequired: boolean,
): JsonObject {
  const isExample = jsonSchema === undefined && fixed(schemaType, 'fromJson') === 'fromJson';
  const written = parsed(fixed(isExample ? jsonSchemaExample : (jsonSchema ?? inputSchema), ''));
  const schema = isExample ? schemaOfExample(written, isRequired) : written;
  if (isObject(schema) && ['type', 'properties', '$ref', 'anyOf', 'oneOf'].some((name) => name in schema))
    return schema;
  throw new Untranslatable('What it has as a JSON Schema is not one.');
}
