import { z } from 'zod';
import { type Field, withDefaults } from '@/lib/graph/fields';
import { type Catalogue, listedIn, type NodeDefinition } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';

type Schema = z.core.JSONSchema._JSONSchema;

/** A JSON Schema in the notation of TypeScript, which is a fraction of its length. */
function notation(schema: Schema | Schema[] | undefined): string {
  if (typeof schema !== 'object' || Array.isArray(schema)) return 'any';
  const { properties, required = [], type, items } = schema;
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.map(notation).join('|');
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join('|');
  if (type === 'array') return `[${notation(items)}]`;
  if (!properties) return typeof type === 'string' ? type : 'any';
  const members = Object.entries(properties).map(
    ([name, member]) => `${name}${required.includes(name) ? '' : '?'}:${notation(member)}`,
  );
  return `{${members.join(', ')}}`;
}

const notationOf = (schema: z.ZodType) => notation(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));

const KINDS: Partial<Record<Field['editor'], string>> = {
  expression: 'bare expression',
  workflow: 'workflow id',
  secret: 'credential',
  credential: 'bare credential name',
  code: 'JavaScript function body',
  schema: 'JSON Schema',
  values: 'object',
};

function kindOf({ editor, fields, schema }: Field): string {
  const parts = fields && `{${describeFields(fields)}}`;
  return parts ? (editor === 'rows' ? `[${parts}]` : parts) : (KINDS[editor] ?? notationOf(schema));
}

function describeDefault(field: Field): string {
  const text = JSON.stringify(field.default) ?? '';
  if (text.includes('$json')) return '=its input';
  return ['', '[]', '{}', 'false'].includes(text) ? '' : `=${text}`;
}

function describeFields(fields: Field[], inFull = false): string {
  return fields
    .filter(({ advanced, required }) => inFull || required || !advanced)
    .map((field) => {
      const hint = field.help ?? field.unit ?? field.placeholder;
      return `${field.name}${field.required ? '' : '?'}:${kindOf(field)}${describeDefault(field)}${hint ? ` (${hint})` : ''}`;
    })
    .join(', ');
}

/** Ports that depend on a list in the config are found by seeing which fields the definition reads. */
function describePorts({ ports, fields }: NodeDefinition): string | undefined {
  const read = new Set<PropertyKey>();
  const get = (config: object, name: PropertyKey) => read.add(name) && Reflect.get(config, name);
  const fixed = ports?.(new Proxy<JsonObject>(withDefaults(fields, {}), { get }));
  const lists = fields.filter(({ name, editor }) => read.has(name) && (editor === 'list' || editor === 'rows'));
  return fixed && [...lists.map(({ name }) => `one named for each of ${name}`), ...fixed].join(', ');
}

/** Options that the form keeps under "More options" are told only `inFull`. */
export function describeNode(definition: NodeDefinition, inFull: boolean): string {
  const { type, summary, fields, output, main, slots, carries } = definition;
  const parts = {
    config: carries === 'model' && !inFull ? undefined : describeFields(fields, inFull),
    output:
      output === 'input'
        ? 'its input'
        : Object.keys(output?.shape ?? {})
            .map((name) => (name === main ? `${name}*` : name))
            .join(', '),
    ports: describePorts(definition),
    slots: Object.keys(slots ?? {}).join(', '),
    'carrier for slot': carries,
  };
  const lines = Object.entries(parts).flatMap(([name, text]) => (text ? [` ${name}: ${text}`] : []));
  return [`${type}: ${summary}`, ...lines].join('\n');
}

/** Every node type as a model is told it. */
export const describeCatalogue = (catalogue: Catalogue) =>
  listedIn(catalogue)
    .map((definition) => describeNode(definition, false))
    .join('\n');
