import type { Right } from '@/lib/rights';

// As much of OpenAPI as Millrace's own document uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  default?: unknown;
  example?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export type Content = Record<string, { schema: Schema }>;

interface Described {
  summary: string;
  description: string;
  tags: string[];
  'x-access': Right | 'key' | 'person' | 'operator' | 'public';
  servers?: unknown[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export interface OpenApi {
  paths: Record<string, Record<string, Described>>;
  components: { schemas: Record<string, Schema> };
}

export interface Operation extends Described {
  id: string;
  method: string;
  /** As the document has it. */
  path: string;
  /** From the server's root. */
  url: string;
}

function resolved(value: unknown, schemas: Record<string, Schema>, within: string[] = []): unknown {
  if (Array.isArray(value)) return value.map((item) => resolved(item, schemas, within));
  if (typeof value !== 'object' || value === null) return value;
  const { $ref, ...rest } = value as Schema;
  const name = $ref?.split('/').at(-1);
  const whole = name && !within.includes(name) ? { ...schemas[name], ...rest } : rest;
  const inside = name ? [...within, name] : within;
  return Object.fromEntries(Object.entries(whole).map(([key, member]) => [key, resolved(member, schemas, inside)]));
}

/** Every route, with each reference replaced by what it names. */
export function operationsOf({ paths, components }: OpenApi): Operation[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => ({
      ...(resolved(described, components.schemas) as Described),
      id: `${method}${path.replace(/\W+/g, '-').replace(/-$/, '')}`,
      method: method.toUpperCase(),
      path,
      url: described.servers ? path : `/api/v1${path}`,
    })),
  );
}

const choicesOf = ({ anyOf, oneOf }: Schema) => anyOf ?? oneOf;

/** The type in a few words, such as `list of string` or `"read" | "run"`. */
export function typeOf(schema: Schema): string {
  const choices = choicesOf(schema) ?? schema.allOf;
  if (choices) return [...new Set(choices.map(typeOf))].join(' | ');
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  const name = (type: string) => {
    if (type === 'array') return `list of ${typeOf(schema.items ?? {})}`;
    return type === 'string' && schema.format ? schema.format : type;
  };
  return [schema.type ?? 'any'].flat().map(name).join(' | ');
}

/** The objects with named fields that a value may be, or be a list of. */
export function shapesOf(schema: Schema): Schema[] {
  if (schema.allOf) {
    const parts = schema.allOf.flatMap(shapesOf);
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    return parts.length > 0 ? [{ properties, required: parts.flatMap(({ required = [] }) => required) }] : [];
  }
  if (schema.items) return shapesOf(schema.items);
  return choicesOf(schema)?.flatMap(shapesOf) ?? (Object.keys(schema.properties ?? {}).length > 0 ? [schema] : []);
}

/** A value with only what is required, to be filled in. */
export function sampleOf(schema: Schema, name = 'text'): unknown {
  if (schema.example !== undefined) return schema.example;
  const [choice] = choicesOf(schema) ?? [];
  if (choice) return sampleOf(choice, name);
  if (schema.enum) return schema.enum[0];
  const [type] = [schema.type].flat();
  if (type === 'array') return [sampleOf(schema.items ?? {}, name)];
  if (type === 'integer' || type === 'number') return 1;
  if (type === 'boolean') return true;
  if (type === 'string') return name.toUpperCase();
  const { properties = {}, required = [] } = shapesOf(schema)[0] ?? {};
  return Object.fromEntries(required.map((field) => [field, sampleOf(properties[field] ?? {}, field)]));
}
