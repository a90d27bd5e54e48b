import { type InputField, isRequired } from '@/lib/graph/inputs';
import type { JsonObject } from '@/lib/json';

const TYPES: Record<InputField['type'], JsonObject> = {
  any: {},
  text: { type: 'string' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  // OpenAI refuses a tool with an array that has no `items`.
  list: { type: 'array', items: {} },
  object: { type: 'object' },
  file: { type: 'string', description: 'The id of an uploaded file.' },
};

/** The JSON Schema of an object with these fields. */
export function schemaOfInputs(inputs: InputField[]): JsonObject {
  return {
    type: 'object',
    properties: Object.fromEntries(
      inputs.map(({ name, type, description }) => [name, { ...TYPES[type], ...(description && { description }) }]),
    ),
    required: inputs.filter(isRequired).map(({ name }) => name),
  };
}
