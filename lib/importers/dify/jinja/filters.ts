import { LIMITS } from '@/lib/limits';
import { isList, isScalar, itemType, orElse, truthOf, typed, type Value } from '../values';
import { beyond } from './tags';

/** A name that the template is not given. */
export const UNDEFINED: Value = { source: 'undefined', type: 'any', mayLack: true };

export const unsure = (type: string, source: string): Value => ({ ...typed(type, source), mayLack: true });

/** Sources are written out wherever they are used, so a short template could ask for one of any length. */
export function bounded(source: string): string {
  if (source.length > LIMITS.expressionCharacters) throw beyond('more than fits in one expression');
  return source;
}

const SPELLING =
  'value === null ? "None" : value === true ? "True" : value === false ? "False" : typeof value === "object" ? JSON.stringify(value) : String(value ?? "")';

/** Python's `str`, but for a list or an object that turns up where the file gives no type. That is written as JSON. */
export function printed(value: Value): string {
  const { source, type } = value;
  if (value === UNDEFINED) return '""';
  if (type === 'string') return orElse(value, '"None"');
  if (type === 'number') return `String(${orElse(value, '"None"')})`;
  if (isList(value) || type === 'object') throw beyond("Python's way of printing a list or an object");
  return `[${source}].map(value => ${SPELLING})[0]`;
}

/** What a loop goes through: the items of a list, the keys of an object, or the characters of a text. */
export function itemsOf(value: Value): Value {
  const { source, type } = value;
  if (isList(value)) return value;
  if (type === 'string') return typed('array[string]', `Array.from(${source})`);
  if (type === 'object') return typed('array[string]', `Object.keys(${source})`);
  return typed(
    'array',
    `(Array.isArray(${source}) || typeof ${source} === "string" ? Array.from(${source}) : Object.keys(${source} ?? {}))`,
  );
}

/** `value[3]`. An object's keys are texts, so a number finds nothing in it. */
export function itemAt(value: Value, index: string): string {
  const { source, type } = value;
  if (isList(value) || type === 'string') return `${itemsOf(value).source}.at(${index})`;
  return `(typeof ${source} === "string" ? Array.from(${source}) : Array.isArray(${source}) ? ${source} : []).at(${index})`;
}

export const itemOf = (list: Value, source: string): Value => ({
  ...typed(itemType(list), source),
  mayLack: itemType(list) === 'any',
});

/** The type of a value that is one of these two. */
export const either = (a: Value, b: Value, source: string): Value => ({
  ...typed(a.type === b.type ? a.type : 'any', source),
  mayLack: a.mayLack || b.mayLack,
});

type Filter = (value: Value, ...args: Value[]) => Value;

const ofText =
  (method: string): Filter =>
  (value) =>
    typed('string', `${printed(value)}.${method}()`);
const length: Filter = (value) => typed('number', `${itemsOf(value).source}.length`);
const at =
  (index: number): Filter =>
  (value) =>
    unsure('any', `${itemsOf(value).source}.at(${index})`);
const fallback: Filter = (value, other = typed('string', '""'), forFalse) => {
  if (forFalse && !['true', 'false'].includes(forFalse.source)) throw beyond('a default with a condition');
  if (forFalse?.source === 'true')
    return either({ ...value, mayLack: false }, other, `(${truthOf(value)} ? ${value.source} : ${other.source})`);
  return either(value, other, `(${value.source} === undefined ? ${other.source} : ${value.source})`);
};
const join: Filter = (value, separator = typed('string', '""')) => {
  const list = itemsOf(value);
  const item = printed(itemOf(list, 'item'));
  return typed('string', `${list.source}${item === 'item' ? '' : `.map(item => ${item})`}.join(${printed(separator)})`);
};
// Split and joined, since `replaceAll` gives a `$` in the replacement a meaning.
const replace: Filter = (value, old = UNDEFINED, replacement = UNDEFINED) => {
  if (!isScalar(old) || old.source === '""') throw beyond('a replacement of nothing');
  return typed('string', `${printed(value)}.split(${printed(old)}).join(${printed(replacement)})`);
};
const testing =
  (method: string): Filter =>
  (value, part = UNDEFINED) =>
    typed('boolean', `${value.source}.${method}(${printed(part)})`);
const listing =
  (name: string): Filter =>
  (value) =>
    typed('array', `Object.${name}(${value.source})`);

/** Each with the most arguments that are understood. */
export const FILTERS = new Map<string, [Filter, number]>(
  Object.entries({
    count: [length, 0],
    d: [fallback, 2],
    default: [fallback, 2],
    first: [at(0), 0],
    join: [join, 1],
    last: [at(-1), 0],
    length: [length, 0],
    list: [itemsOf, 0],
    lower: [ofText('toLowerCase'), 0],
    replace: [replace, 2],
    safe: [(value) => value, 0],
    string: [(value) => typed('string', printed(value)), 0],
    trim: [ofText('trim'), 0],
    upper: [ofText('toUpperCase'), 0],
  } satisfies Record<string, [Filter, number]>),
);

export const METHODS = new Map<string, [Filter, number]>(
  Object.entries({
    endswith: [testing('endsWith'), 1],
    items: [listing('entries'), 0],
    keys: [listing('keys'), 0],
    lower: [ofText('toLowerCase'), 0],
    replace: [replace, 2],
    split: [
      (value, separator) => {
        if (!separator) throw beyond('split() with no separator');
        return typed('array[string]', `${value.source}.split(${separator.source})`);
      },
      1,
    ],
    startswith: [testing('startsWith'), 1],
    strip: [ofText('trim'), 0],
    upper: [ofText('toUpperCase'), 0],
    values: [listing('values'), 0],
  } satisfies Record<string, [Filter, number]>),
);
