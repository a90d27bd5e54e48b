import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { asText, fieldOf, isObject, type JsonObject } from '@/lib/json';
import { field } from './fields';

const TYPES = {
  any: { accepts: () => true, wanted: 'a value' },
  text: { accepts: (value: unknown) => typeof value === 'string', wanted: 'text' },
  number: { accepts: (value: unknown) => typeof value === 'number', wanted: 'a number' },
  boolean: { accepts: (value: unknown) => typeof value === 'boolean', wanted: 'true or false' },
  list: { accepts: Array.isArray, wanted: 'a list' },
  object: { accepts: isObject, wanted: 'an object' },
  file: { accepts: (value: unknown) => typeof value === 'string', wanted: 'the id of an uploaded file' },
};

/** The columns that declare a value someone must supply: a Start variable, or a field of a question. */
export const inputColumns = {
  name: field.text('Name'),
  type: field
    .choice('Type', ['any', 'text', 'number', 'boolean', 'list', 'object', 'file'], {
      aliases: { string: 'text', array: 'list' },
    })
    .default('any'),
  description: field.text('Description').optional(),
  default: field.value('Default').optional(),
  optional: field.toggle('Optional', { help: 'A field with no default is required unless this is on.' }).optional(),
};

export const inputField = z.object(inputColumns);
export type InputField = z.output<typeof inputField>;

export function isRequired(input: InputField): boolean {
  return input.default === undefined && !input.optional;
}

function invalid(message: string, name?: string): MillraceError {
  return new MillraceError('INVALID_INPUT', message, { details: { field: name } });
}

/** The given values with defaults filled in. Values that were not declared pass through. */
export function acceptInput(declared: InputField[], given: unknown): unknown {
  if (declared.length === 0) return given;
  if (!isObject(given))
    throw invalid(`The input must be an object with: ${declared.map(({ name }) => name).join(', ')}.`);
  let accepted: JsonObject = given;
  for (const input of declared) {
    const value = fieldOf(given, input.name);
    const { accepts, wanted } = TYPES[input.type];
    if (value !== undefined && value !== null) {
      if (!accepts(value)) throw invalid(`"${input.name}" must be ${wanted}.`, input.name);
    } else if (isRequired(input)) {
      throw invalid(`"${input.name}" is required. Give ${wanted}.`, input.name);
    } else if (input.default !== undefined) {
      accepted = { ...accepted, [input.name]: typedDefault(input) };
    }
  }
  return accepted;
}

/** A default typed into a form as `5` or `true` means the number or the boolean. */
function typedDefault({ name, type, default: value }: InputField): unknown {
  const { accepts, wanted } = TYPES[type];
  if (value === null || accepts(value)) return value;
  if (type === 'text' && typeof value !== 'object') return String(value);
  try {
    const parsed: unknown = JSON.parse(asText(value));
    if (accepts(parsed)) return parsed;
  } catch {}
  throw invalid(`The default of "${name}" must be ${wanted}.`, name);
}
