// Expressions that treat a value as Dify's Python does.
import { isObject } from '@/lib/json';
import { Untranslatable, verbatim } from '../translation';

export interface Value {
  /** An expression that needs no brackets around it. Of a secret, the reference to its credential. */
  source: string;
  /** By Dify's names, such as `string`, `array[object]` and `secret`, or `any` where the file does not say. */
  type: string;
  /** It may be null, or come from a node that did not run. */
  mayLack?: boolean;
}

export const typed = (type: string, source: string): Value => ({
  source,
  type: /^(?:integer|float)$/.test(type) ? 'number' : type || 'any',
});
export const literal = (value: unknown) => JSON.stringify(value ?? null);
/** Without needless brackets, which would keep a reply from streaming. */
export const braced = (source: string) => `{{ ${source.replace(/^\(([^()]*)\)$/, '$1')} }}`;
export const isList = ({ type }: Pick<Value, 'type'>) => type.startsWith('array');
export const isScalar = ({ type }: Value) => ['string', 'number', 'boolean'].includes(type);
export const itemType = ({ type }: Value) => /^array\[(\w+)\]$/.exec(type)?.[1] ?? 'any';
export const orElse = ({ source, mayLack }: Value, fallback: string) =>
  mayLack ? `(${source} ?? ${fallback})` : source;
export const asData = (value: Value) => braced(orElse(value, 'null'));

export function emptyOf(type: string): unknown {
  if (isList({ type })) return [];
  return type === 'string' ? '' : type === 'boolean' ? false : type === 'object' ? {} : 0;
}

/** A parameter that gives this very value, whatever its texts hold. */
export function constant(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(constant);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, constant(part)]));
  return typeof value === 'string' ? verbatim(value) : (value ?? null);
}

/** An empty list or object is false. */
export function truthOf(value: Value): string {
  const { source } = value;
  if (value.type === 'boolean' && !value.mayLack) return source;
  if (isScalar(value) || value.type === 'file') return `!!${source}`;
  if (isList(value)) return `(${source}.length > 0)`;
  return `(typeof ${source} === "object" ? Object.keys(${source} ?? {}).length > 0 : !!${source})`;
}

export function withoutFiles(value: Value): Value {
  if (value.type.includes('file'))
    throw new Untranslatable('It reads a file as text or data. Here a file is read by a Read document node.');
  return value;
}

/** What `{{#…#}}` gives in a prompt or a request. */
export function textOf(value: Value): string {
  const { source, type } = withoutFiles(value);
  if (type === 'boolean') return `(${source} === true ? "True" : ${source} === false ? "False" : "")`;
  if (isList(value)) return `(${source}.length ? JSON.stringify(${source}) : "")`;
  return orElse(value, '""');
}

/** What it gives in an answer. */
export function markdownOf(value: Value): string {
  const { source, type } = withoutFiles(value);
  if (type === 'object') return `(${source} ? JSON.stringify(${source}, null, 2) : "")`;
  if (!isList(value)) return textOf(value);
  const item = itemType(value) === 'string' ? 'item' : '(typeof item === "string" ? item : JSON.stringify(item))';
  return `${orElse(value, '[]')}.map(item => "- " + ${item}).join("\\n")`;
}
