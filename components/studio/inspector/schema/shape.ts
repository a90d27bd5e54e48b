import { isObject, type JsonObject } from '@/lib/json';

export const TYPES = {
  string: 'Text',
  number: 'Number',
  integer: 'Whole number',
  boolean: 'True or false',
  choice: 'Choice',
  array: 'List',
  object: 'Fields',
  any: 'Anything',
};

/** The part of JSON Schema that the builder shows. It keeps what its type has no use for, in case the type changes back. */
export interface Shape {
  type: keyof typeof TYPES;
  description?: string;
  choices?: string[];
  item?: Shape;
  members?: Member[];
  /** An object may have no fields but its members. */
  closed?: boolean;
}

export interface Member extends Shape {
  name: string;
  required: boolean;
}

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

const isEmpty = (rest: JsonObject) => Object.keys(rest).length === 0;

function readObject({ properties = {}, required = [], additionalProperties, ...rest }: JsonObject): Shape | undefined {
  if (!isObject(properties) || !isTexts(required) || !isEmpty(rest)) return undefined;
  if (typeof (additionalProperties ?? true) !== 'boolean' || Object.hasOwn(properties, '')) return undefined;
  if (!required.every((name) => Object.hasOwn(properties, name))) return undefined;
  const members: Member[] = [];
  for (const [name, schema] of Object.entries(properties)) {
    const shape = shapeOf(schema);
    if (!shape) return undefined;
    members.push({ ...shape, name, required: required.includes(name) });
  }
  return { type: 'object', members, closed: additionalProperties === false };
}

function readType(type: unknown, keywords: JsonObject): Shape | undefined {
  if (type === 'object') return readObject(keywords);
  if (type === 'array') {
    const { items = {}, ...rest } = keywords;
    const item = shapeOf(items);
    return item && item.description === undefined && isEmpty(rest) ? { type, item } : undefined;
  }
  if (type === 'string' && isTexts(keywords.enum)) {
    return Object.keys(keywords).length === 1 ? { type: 'choice', choices: keywords.enum } : undefined;
  }
  if (!isEmpty(keywords)) return undefined;
  if (type === undefined) return { type: 'any' };
  return type === 'string' || type === 'number' || type === 'integer' || type === 'boolean' ? { type } : undefined;
}

/** Undefined if the schema says anything that a shape cannot, so that the builder never loses a keyword. */
export function shapeOf(schema: unknown): Shape | undefined {
  if (!isObject(schema)) return undefined;
  const { type, description, ...keywords } = schema;
  if (description !== undefined && typeof description !== 'string') return undefined;
  const shape = readType(type, keywords);
  return shape && { ...shape, description };
}

/** A member counts once it has a name that none before it has. */
export const counts = (member: Member, members: Member[]) =>
  member.name !== '' && members.find(({ name }) => name === member.name) === member;

function keywordsOf({ type, choices = [], item = { type: 'string' }, members = [], closed }: Shape): JsonObject {
  if (type === 'any') return {};
  if (type === 'choice') return { type: 'string', enum: [...new Set(choices)] };
  if (type === 'array') return { type, items: schemaOf(item) };
  if (type !== 'object') return { type };
  const named = members.filter((member) => counts(member, members));
  const required = named.filter((member) => member.required).map(({ name }) => name);
  return {
    type,
    properties: Object.fromEntries(named.map((member) => [member.name, schemaOf(member)])),
    ...(required.length > 0 && { required }),
    ...(closed && { additionalProperties: false }),
  };
}

export function schemaOf(shape: Shape): JsonObject {
  return { ...keywordsOf(shape), ...(shape.description && { description: shape.description }) };
}

/** A schema may be written as its JSON text. Text that is not JSON stays text. */
export function parsed(written: unknown): unknown {
  try {
    return typeof written === 'string' ? JSON.parse(written) : written;
  } catch {
    return written;
  }
}
