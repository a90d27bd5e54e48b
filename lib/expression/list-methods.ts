import { Fault } from './errors';
import { COST, checkDepth, spend } from './fuel';
import { compare, strictlyEqual } from './operators';
import { type Method, optionalNumber } from './text-methods';
import { join, toNumber, toText } from './values';

export type Callback = (a: unknown, b?: unknown, c?: unknown, d?: unknown) => unknown;
export type CallbackMethod = (list: unknown[], callback: Callback, rest: unknown[]) => unknown;

function flatten(list: unknown[], levels: number, into: unknown[] = [], depth = 0): unknown[] {
  checkDepth(depth);
  spend(COST.allocation + list.length * COST.item * 2);
  for (const item of list) {
    if (levels >= 1 && Array.isArray(item)) flatten(item, levels - 1, into, depth + 1);
    else into.push(item);
  }
  return into;
}

/** Pays item by item, so that an early find is cheap. */
function search(list: unknown[], wanted: unknown, from: number, step: 1 | -1): number {
  const offset = Math.trunc(from) || 0;
  const position = offset < 0 ? list.length + offset : offset;
  const start = step > 0 ? Math.max(position, 0) : Math.min(position, list.length - 1);
  for (let index = start; index >= 0 && index < list.length; index += step) {
    spend(1);
    if (strictlyEqual(list[index], wanted)) return index;
  }
  return -1;
}

function slice(list: unknown[], start: number, end?: number): unknown[] {
  const part = list.slice(start, end);
  spend(part.length * COST.item);
  return part;
}

function reverse(list: unknown[]): unknown[] {
  spend(list.length * COST.item);
  return list.toReversed();
}

function sortAsText(list: unknown[]): unknown[] {
  spend(list.length * COST.allocation);
  return list
    .map((item) => (item === undefined ? undefined : { item, text: toText(item) }))
    .sort((a, b) => {
      spend(6);
      return compare(a?.text, b?.text);
    })
    .map((entry) => entry?.item);
}

const sortBy: CallbackMethod = (list, callback) => {
  spend(list.length * COST.item);
  return list.toSorted((a, b) => toNumber(callback(a, b)));
};

export const LIST_METHODS: Record<string, Method<unknown[]>> = {
  at: (list, [index]) => list.at(toNumber(index)),
  concat: (list, args) => flatten([list, ...args], 1),
  flat: (list, [levels = 1]) => flatten(list, toNumber(levels)),
  includes: (list, [wanted, from]) =>
    Number.isNaN(wanted) ? slice(list, toNumber(from)).includes(wanted) : search(list, wanted, toNumber(from), 1) >= 0,
  indexOf: (list, [wanted, from]) => search(list, wanted, toNumber(from), 1),
  join: (list, [separator = ',']) => join(list, toText(separator)),
  lastIndexOf: (list, args) => search(list, args[0], args.length > 1 ? toNumber(args[1]) : -1, -1),
  reverse,
  slice: (list, [start, end]) => slice(list, toNumber(start), optionalNumber(end)),
  sort: sortAsText,
  toReversed: reverse,
  toSorted: sortAsText,
};

/** Each call of a callback pays for itself. */
export const CALLBACK_METHODS = {
  every: (list, callback) => list.every(callback),
  filter: (list, callback) => list.filter(callback),
  find: (list, callback) => list.find(callback),
  findIndex: (list, callback) => list.findIndex(callback),
  findLast: (list, callback) => list.findLast(callback),
  findLastIndex: (list, callback) => list.findLastIndex(callback),
  flatMap: (list, callback) => flatten(list.map(callback), 1),
  map(list, callback) {
    spend(list.length * COST.item);
    return list.map(callback);
  },
  reduce(list, callback, rest) {
    if (rest.length > 0) return list.reduce(callback, rest[0]);
    if (list.length === 0) throw new Fault('reduce of an empty list needs a starting value.');
    return list.reduce(callback);
  },
  some: (list, callback) => list.some(callback),
  sort: sortBy,
  toSorted: sortBy,
} satisfies Record<string, CallbackMethod>;
