import { MillraceError } from '@/lib/errors';
import { acceptInput, type InputField } from '@/lib/graph/inputs';
import { fieldOf, type JsonObject } from '@/lib/json';

export interface FormField extends InputField {
  /** The only values that it may take. */
  options?: unknown[];
}

export function toText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}

function fromText({ name, type, options }: FormField, text: string): unknown {
  if (options) return options.find((option) => toText(option) === text);
  if (type === 'text' || type === 'file') return text;
  if (type === 'number') return text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
  try {
    const value: unknown = JSON.parse(text);
    // A long account number or "1.10" would not come back as it was typed.
    return typeof value === 'number' && `${value}` !== text ? text : value;
  } catch {
    if (type === 'any') return text;
    throw new MillraceError('INVALID_INPUT', `"${name}" is not valid JSON.`, { details: { field: name } });
  }
}

/** What a form's fields mean. An untouched one keeps its initial value, and an empty one is left out. */
export function readInputs(fields: FormField[], typed: ReadonlyMap<string, string>, initial: unknown): JsonObject {
  const entries = fields.flatMap((field) => {
    const text = typed.get(field.name);
    if (text === '') return field.type === 'text' && toText(field.default) ? [[field.name, '']] : [];
    if (text !== undefined) return [[field.name, fromText(field, text)]];
    const value = fieldOf(initial, field.name) ?? undefined;
    if (value !== undefined) return [[field.name, value]];
    return field.type === 'boolean' && field.default === undefined ? [[field.name, false]] : [];
  });
  const values = Object.fromEntries(entries);
  acceptInput(fields, values);
  return values;
}
