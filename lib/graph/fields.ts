import { z } from 'zod';
import type { Place } from '@/lib/expression';
import { asText, isObject, type JsonObject } from '@/lib/json';
import type { CredentialType } from './credentials/types';

/** Which control edits a field. */
export type Editor =
  | 'text'
  | 'longText'
  | 'expression'
  | 'secret'
  | 'credential'
  | 'workflow'
  | 'file'
  | 'model'
  | 'fallbacks'
  | 'serverTool'
  | 'store'
  | 'stores'
  | 'number'
  | 'toggle'
  | 'choice'
  | 'list'
  | 'pairs'
  | 'values'
  | 'value'
  | 'group'
  | 'rows'
  | 'code'
  | 'schema'
  | 'tools';

interface FieldOptions {
  help?: string;
  placeholder?: string;
  unit?: string;
  /** What a form calls each choice, where its value would not do. */
  titles?: Record<string, string>;
  /** What a form starts an optional field from. A group gets a switch, which fills it with this. */
  initial?: JsonObject;
  /** The fields beside it that a form empties when this one changes, because they went with its old value. */
  clears?: string[];
  /** The parts of a group, or the columns of rows. */
  fields?: Field[];
  /** Kept under "More options" in the form. */
  advanced?: boolean;
  /** May hold `${credential.NAME}`. */
  secret?: boolean;
  /** For a list: each e-mail address in it is a member's. */
  namesMembers?: boolean;
  /** Is taken as written, never as a template, because it shapes the graph or is code. */
  literal?: boolean;
  /** The same for parts of a value, by their paths. */
  isLiteralPart?: (path: string[]) => boolean;
  /** Given the node's config as written, with defaults. A field that does not apply is hidden, and reaches the runner as undefined. */
  appliesWhen?: (config: JsonObject) => boolean;
  /** How values are escaped when the field is one piece of text. */
  place?: (config: JsonObject) => Place;
  /** Turns what the author wrote in an expression field into the expression to evaluate. */
  rewrite?: (source: string) => string;
}

interface FieldTraits extends FieldOptions {
  label: string;
  editor: Editor;
  choices?: readonly string[];
  credentialTypes?: readonly CredentialType[];
}

/** One parameter of a node: all that a form, a check or the compiler needs to know about it. */
export interface Field extends FieldTraits {
  name: string;
  schema: z.ZodType;
  required: boolean;
  default: unknown;
}

const traits = new WeakMap<z.core.$ZodType, FieldTraits>();

function described<Schema extends z.ZodType>(schema: Schema, fieldTraits: FieldTraits): Schema {
  traits.set(schema, fieldTraits);
  return schema;
}

function traitsOf(schema: z.core.$ZodType): FieldTraits {
  const found = traits.get(schema);
  if (found) return found;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return traitsOf(schema.unwrap());
  throw new TypeError('Make each config entry with `field`, followed at most by .optional() or .default().');
}

export function fieldsOf(shape: Record<string, z.ZodType>): Field[] {
  return Object.entries(shape).map(([name, schema]) => {
    const absent = schema.safeParse(undefined);
    return { ...traitsOf(schema), name, schema, required: !absent.success, default: absent.data };
  });
}

// A template that is one expression keeps its value's type, so text and number fields convert what they are given.
const text = () => z.preprocess((value) => (value === undefined || value === null ? value : asText(value)), z.string());
const numeric = (schema: z.ZodNumber) =>
  z.preprocess((value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value), schema);
const present = () => z.unknown().refine((value) => value !== undefined, 'Give a value');

const credentialName = z.string().regex(/^\w{1,64}$/, "Give a credential's name alone, such as SHOP_API");

const NO_FILE = 'No file came in. Attach one to the run, or name one here';
const fileSource = z.union([z.string().min(1, NO_FILE), z.object({ id: z.string() })], { error: NO_FILE });

interface NumberOptions extends FieldOptions {
  min?: number;
  max?: number;
}

function number(schema: z.ZodNumber, label: string, { min, max, ...options }: NumberOptions) {
  const floored = min === undefined ? schema : schema.min(min);
  return described(numeric(max === undefined ? floored : floored.max(max)), { label, editor: 'number', ...options });
}

/** Lets `post` stand for `POST`, and an alias for its choice. */
function spelling(choices: readonly string[], aliases: Record<string, string>) {
  const known = new Map([
    ...choices.map((choice) => [choice.toLowerCase(), choice] as const),
    ...Object.entries(aliases),
  ]);
  return (value: unknown) => (typeof value === 'string' && known.get(value.toLowerCase())) || value;
}

export const field = {
  text: (label: string, options?: FieldOptions) => described(text(), { label, editor: 'text', ...options }),
  longText: (label: string, options?: FieldOptions) => described(text(), { label, editor: 'longText', ...options }),
  secret: (label: string, options?: FieldOptions) =>
    described(text(), { label, editor: 'secret', secret: true, ...options }),
  /** The name of a credential of one of these types, for `step.credentials`. No template, so no input can choose it. */
  credential: (label: string, credentialTypes: readonly CredentialType[], options?: FieldOptions) =>
    described(credentialName, { label, editor: 'credential', credentialTypes, literal: true, ...options }),
  workflow: (label: string, options?: FieldOptions) => described(z.string(), { label, editor: 'workflow', ...options }),
  /** A name at the provider that the fields `provider`, `baseUrl` and `apiKey` beside it give. */
  model: (label: string, options?: FieldOptions) => described(text(), { label, editor: 'model', ...options }),
  /** The name of a tool of the MCP server that the fields beside it give. */
  serverTool: (label: string, options?: FieldOptions) => described(text(), { label, editor: 'serverTool', ...options }),
  /** An uploaded file, or a template that gives a file, its id or, if the runner takes one, an address. */
  file: (label: string, options?: FieldOptions) => described(fileSource, { label, editor: 'file', ...options }),
  /** Written as a bare expression. The runner gets its value, which may be undefined. */
  expression: (label: string, options?: FieldOptions) =>
    described(present(), { label, editor: 'expression', ...options }),
  number: (label: string, options: NumberOptions = {}) => number(z.number(), label, options),
  integer: (label: string, options: NumberOptions = {}) => number(z.number().int(), label, options),
  toggle: (label: string, options?: FieldOptions) => described(z.boolean(), { label, editor: 'toggle', ...options }),
  choice: <const Choices extends readonly [string, ...string[]]>(
    label: string,
    choices: Choices,
    { aliases = {}, ...options }: FieldOptions & { aliases?: Record<string, Choices[number]> } = {},
  ) =>
    described(z.preprocess(spelling(choices, aliases), z.enum(choices)), {
      label,
      editor: 'choice',
      choices,
      ...options,
    }),
  /** A list of texts. */
  list: (label: string, options?: FieldOptions) => described(z.array(text()), { label, editor: 'list', ...options }),
  /** Names, each with a text. */
  pairs: (label: string, options?: FieldOptions) =>
    described(z.record(z.string(), text()), { label, editor: 'pairs', ...options }),
  /** Usually names, each with any value; or one template that gives the whole. */
  values: (label: string, options?: FieldOptions) => described(present(), { label, editor: 'values', ...options }),
  /** Any JSON value. */
  value: (label: string, options?: FieldOptions) => described(present(), { label, editor: 'value', ...options }),
  group: <Shape extends Record<string, z.ZodType>>(label: string, shape: Shape, options?: FieldOptions) =>
    described(z.strictObject(shape), { label, editor: 'group', fields: fieldsOf(shape), ...options }),
  rows: <Shape extends Record<string, z.ZodType>>(label: string, shape: Shape, options?: FieldOptions) =>
    described(z.array(z.strictObject(shape)), { label, editor: 'rows', fields: fieldsOf(shape), ...options }),
  /** A field with a schema of its own. */
  custom: <Schema extends z.ZodType>(label: string, editor: Editor, schema: Schema, options?: FieldOptions) =>
    described(schema, { label, editor, ...options }),
};

/** Forms leave an empty text or null behind when a field is cleared. */
export function isBlank({ editor }: Field, value: unknown): boolean {
  return value === undefined || (editor !== 'value' && (value === null || value === ''));
}

export const writtenOrDefault = (entry: Field, config: JsonObject) =>
  isBlank(entry, config[entry.name]) ? entry.default : config[entry.name];

const STRUCTURED = new Set<Editor>(['file', 'fallbacks', 'pairs', 'values', 'value', 'schema', 'tools']);
const flat = (value: unknown) => (typeof value === 'object' && value !== null ? JSON.stringify(value) : value);

function shaped({ editor, fields = [] }: Field, value: unknown): unknown {
  if (typeof value !== 'object' || STRUCTURED.has(editor)) return value;
  const row = (given: unknown) => {
    if (!isObject(given)) return flat(given);
    const parts = fields.filter(({ name }) => name in given).map((part) => [part.name, shaped(part, given[part.name])]);
    return { ...given, ...Object.fromEntries(parts) };
  };
  if (editor === 'group') return row(value);
  if (editor === 'rows' && Array.isArray(value)) return value.map(row);
  return (editor === 'list' || editor === 'stores') && Array.isArray(value) ? value.map(flat) : flat(value);
}

/**
 * The config as written, with a default in place of each blank. An object that stands where one plain value belongs
 * becomes its JSON, since `String` would give "[object Object]" for it, or throw if it has a field named toString.
 */
export function withDefaults(fields: Field[], config: JsonObject): JsonObject {
  return Object.fromEntries(fields.map((entry) => [entry.name, shaped(entry, writtenOrDefault(entry, config))]));
}
