import type { BinaryOperator, UnaryOperator } from 'acorn';
import { Fault, kindOf } from './errors';
import { spendOnText } from './fuel';
import { concatenate, toKey, toNumber, toPrimitive, toText } from './values';

/** Ordering text of this length is covered by the price of the operator. */
const SHORT_TEXT = 64;

export function strictlyEqual(left: unknown, right: unknown): boolean {
  if (typeof left === 'string' && typeof right === 'string' && left.length === right.length) spendOnText(left.length);
  return left === right;
}

function looselyEqual(left: unknown, right: unknown): boolean {
  if (left === null || left === undefined) return right === null || right === undefined;
  if (right === null || right === undefined) return false;
  if (typeof left === typeof right) return strictlyEqual(left, right);
  const a = toPrimitive(left);
  const b = toPrimitive(right);
  return typeof a === typeof b ? strictlyEqual(a, b) : toNumber(a) === toNumber(b);
}

function add(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return left + right;
  const a = toPrimitive(left);
  const b = toPrimitive(right);
  return typeof a === 'string' || typeof b === 'string' ? concatenate(toText(a), toText(b)) : Number(a) + Number(b);
}

/** Negative, zero or positive; NaN when the two have no order. */
export function compare(left: unknown, right: unknown): number {
  const a = toPrimitive(left);
  const b = toPrimitive(right);
  if (typeof a === 'string' && typeof b === 'string') {
    spendOnText(Math.max(a.length, b.length, SHORT_TEXT) - SHORT_TEXT);
    return a < b ? -1 : Number(a !== b);
  }
  const x = toNumber(a);
  const y = toNumber(b);
  return x === y ? 0 : x - y;
}

function has(key: unknown, value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.hasOwn(value, toKey(key));
  throw new Fault(`"in" needs an object on its right, but got ${kindOf(value)}.`);
}

export const BINARY: Partial<Record<BinaryOperator, (left: unknown, right: unknown) => unknown>> = {
  '===': strictlyEqual,
  '!==': (a, b) => !strictlyEqual(a, b),
  '==': looselyEqual,
  '!=': (a, b) => !looselyEqual(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  '+': add,
  '-': (a, b) => toNumber(a) - toNumber(b),
  '*': (a, b) => toNumber(a) * toNumber(b),
  '/': (a, b) => toNumber(a) / toNumber(b),
  '%': (a, b) => toNumber(a) % toNumber(b),
  '**': (a, b) => toNumber(a) ** toNumber(b),
  in: has,
};

export const UNARY: Partial<Record<UnaryOperator, (value: unknown) => unknown>> = {
  '!': (value) => !value,
  '-': (value) => -toNumber(value),
  '+': toNumber,
  typeof: (value) => typeof value,
};
