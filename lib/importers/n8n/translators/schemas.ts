import { isObject, type JsonObject } from '@/lib/json';
import { Untranslatable } from '../../translation';
import { fixed } from '../values';
import { parsed } from './http';

/** What all these values fit. The items of a list are examples of one thing, so each adds its fields. */
function schemaOfExamples(examples: unknown[], isRequired: boolean): JsonObject {
  const [type, other] = new Set(examples.map((one) => (Array.isArray(one) ? 'array' : one === null || typeof one)));
  if (typeof type !== 'string' || other) return {};
  if (type === 'array') {
    const items = examples.flat();
    return { type, ...(items.length > 0 && { items: schemaOfExamples(items, isRequired) }) };
  }
  if (type !== 'object') return { type };
  const fields = new Map<string, unknown[]>();
  for (const [name, value] of examples.filter(isObject).flatMap(Object.entries))
    if (!fields.get(name)?.push(value)) fields.set(name, [value]);
  const properties = [...fields].map(([name, values]) => [name, schemaOfExamples(values, isRequired)]);
  return { type, properties: Object.fromEntries(properties), ...(isRequired && { required: [...fields.keys()] }) };
}

/** A schema that is written out, or made of an example. Newer versions of a node require all of an example's fields. */
export function schemaOf(
  { schemaType, jsonSchemaExample, inputSchema, jsonSchema }: JsonObject,
  isRequired: boolean,
): JsonObject {
  const isExample = jsonSchema === undefined && fixed(schemaType, 'fromJson') === 'fromJson';
  const written = parsed(fixed(isExample ? jsonSchemaExample : (jsonSchema ?? inputSchema), ''));
  const schema = isExample ? schemaOfExamples([written], isRequired) : written;
  if (isObject(schema) && ['type', 'properties', '$ref', 'anyOf', 'oneOf'].some((name) => name in schema))
    return schema;
  throw new Untranslatable('What it has as a JSON Schema is not one.');
}
