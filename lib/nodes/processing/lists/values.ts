import { fieldOf, isObject } from '@/lib/json';

export const namesIn = (path: string) => path.split(/[.[\]]/).filter(Boolean);

/** Reads `customer.name` or `tags[0]`, or `tags[-1]` for the last, from an item. A column that is itself called `a.b` wins. */
export function reader(path: string | undefined): (item: unknown) => unknown {
  if (!path) return (item) => item;
  const names = namesIn(path);
  const step = (value: unknown, name: string) =>
    Array.isArray(value) ? (/^-\d+$/.test(name) ? value.at(Number(name)) : value[Number(name)]) : fieldOf(value, name);
  return (item) => fieldOf(item, path) ?? names.reduce(step, item);
}

/** A spreadsheet's empty cell is as missing as an absent field. */
export function isMissing(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** A number, or text that spells one. */
export function numberOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const spelt = typeof value === 'string' && /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(value.trim());
  return spelt && Number.isFinite(Number(value)) ? Number(value) : undefined;
}

/** Going by way of upper case joins ß with ss, and ς with σ. */
export function folded(text: string, ignoreCase: boolean): string {
  return (ignoreCase ? text.toLowerCase().toUpperCase() : text).normalize();
}

/** Equal for values that are the same: 5 and "5" but not "05", and objects whatever the order of their keys. */
export function identity(value: unknown, ignoreCase = false): string {
  if (isMissing(value)) return '';
  if (Array.isArray(value)) return `[${value.map((item) => `${identity(item, ignoreCase)};`).join('')}]`;
  if (!isObject(value)) return JSON.stringify(folded(String(value), ignoreCase));
  const members = Object.keys(value).sort();
  return `{${members.map((key) => JSON.stringify(key) + identity(value[key], ignoreCase)).join()}}`;
}
