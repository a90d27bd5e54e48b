// JavaScript's conversions, done here so that they cost fuel and never look for a method on a user's data.

import type { JsonObject } from '../json';
import { Fault, kindOf } from './errors';
import { COST, checkDepth, checkLength, spend, spendOnText } from './fuel';

type Primitive = string | number | boolean | null | undefined;

export function toPrimitive(value: unknown, depth = 0): Primitive {
  if (typeof value !== 'object' || value === null) return value as Primitive;
  if (Array.isArray(value)) return join(value, ',', depth);
  if (Object.hasOwn(value, 'toString')) {
    throw new Fault('An object with a field named toString cannot become text or a number. Use JSON.stringify.');
  }
  return '[object Object]';
}

export function toText(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') spend(Number.isInteger(value) ? COST.allocation : COST.numberAsText);
  return String(toPrimitive(value, depth));
}

export function toNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  const primitive = toPrimitive(value);
  if (typeof primitive === 'string') spend(COST.allocation + primitive.length);
  return Number(primitive);
}

export function toKey(value: unknown): string {
  const key = toText(value);
  // Very long keys of one length share a hash, so their price grows faster than their length.
  spend(COST.allocation + key.length * (COST.character + key.length / 256));
  return key;
}

/** The engine copies nothing until the result is read, and whatever reads text pays for its whole length. */
export function concatenate(left: string, right: string): string {
  checkLength(left.length + right.length);
  spend(COST.allocation);
  return left + right;
}

export function join(list: unknown[], separator: string, depth = 0): string {
  checkDepth(depth);
  spend(COST.allocation + list.length * COST.item);
  let length = separator.length * Math.max(0, list.length - 1);
  const texts = list.map((item) => {
    const text = item === null || item === undefined ? '' : toText(item, depth + 1);
    length += text.length;
    return text;
  });
  checkLength(length);
  spendOnText(length);
  return texts.join(separator);
}

/** One null-safe step of a path. Nothing inherited is readable. */
export function member(value: unknown, key: string | number): unknown {
  if (value === null || value === undefined) return undefined;
  if (typeof value === 'string') {
    if (key === 'length') return value.length;
    spendOnText(value.length);
  }
  return Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;
}

/** Makes an own field, even of `__proto__`. */
export function setField(object: JsonObject, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export function keysOf(value: unknown): string[] {
  if (value === null || value === undefined) throw new Fault(`Expected an object, but got ${value}. Add ?? {}.`);
  const indexed = typeof value === 'string' || Array.isArray(value);
  if (indexed) spend(value.length * COST.field);
  const keys = Object.keys(value);
  if (!indexed) spend(keys.length * COST.field);
  return keys;
}

/** The items that `...value` stands for. */
export function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) {
    spend(value.length * COST.item);
    return value;
  }
  if (typeof value !== 'string') throw new Fault(`Expected a list, but got ${kindOf(value)}.`);
  spend(value.length * COST.allocation);
  return [...value];
}
