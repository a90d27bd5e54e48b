import { Fault } from './errors';
import { COST, checkLength, spend, spendOnText } from './fuel';
import { concatenate, toNumber, toText } from './values';

export type Method<T> = (receiver: T, args: unknown[]) => unknown;

/** Up to this length the engine's search is linear. It compares the rest of a longer needle afresh at each candidate. */
const SHORT_NEEDLE = 128;

export function optionalNumber(value: unknown): number | undefined {
  return value === undefined ? undefined : toNumber(value);
}

function needleFor(text: string, value: unknown): string {
  const needle = toText(value);
  spendOnText(text.length * 2 + needle.length);
  if (needle.length > SHORT_NEEDLE) {
    const end = needle.slice(-SHORT_NEEDLE);
    for (let at = text.indexOf(end); at >= 0; at = text.indexOf(end, at + 1)) spend(needle.length);
  }
  return needle;
}

function countMatches(text: string, needle: string): number {
  if (needle === '') {
    spend(text.length * COST.allocation);
    return text.length + 1;
  }
  let count = 0;
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + needle.length)) {
    spend(COST.allocation);
    count++;
  }
  return count;
}

function reserve(length: number): void {
  if (!(length > 0)) return;
  checkLength(length);
  spendOnText(length);
}

function replacing(name: 'replace' | 'replaceAll'): Method<string> {
  return (text, [search, value]) => {
    const needle = needleFor(text, search);
    const replacement = toText(value);
    spendOnText(replacement.length);
    const matches = name === 'replace' ? 1 : countMatches(text, needle);
    // `$&` copies the match; the other two copy all that comes before or after it.
    const copies = (pattern: string) => countMatches(replacement, pattern);
    const each = replacement.length + copies('$&') * needle.length + (copies('$`') + copies("$'")) * text.length;
    spend(matches * copies('$') * COST.allocation);
    reserve(text.length + matches * (each - needle.length));
    return text[name](needle, replacement);
  };
}

function padding(name: 'padStart' | 'padEnd'): Method<string> {
  return (text, [value, filler = ' ']) => {
    const length = toNumber(value);
    const fill = toText(filler);
    reserve(length + fill.length);
    return text[name](length, fill);
  };
}

function searching(name: 'includes' | 'indexOf' | 'startsWith' | 'endsWith'): Method<string> {
  return (text, [search, position]) => text[name](needleFor(text, search), optionalNumber(position));
}

function scanning(name: 'toLowerCase' | 'toUpperCase'): Method<string> {
  return (text) => {
    spend(text.length * COST.parsedCharacter);
    return text[name]();
  };
}

/** The caller has paid for reading the receiver once. */
export const TEXT_METHODS: Record<string, Method<string>> = {
  at: (text, [index]) => text.at(toNumber(index)),
  charAt: (text, [index]) => text.charAt(toNumber(index)),
  charCodeAt: (text, [index]) => text.charCodeAt(toNumber(index)),
  concat: (text, args) => args.reduce<string>((all, next) => concatenate(all, toText(next)), text),
  endsWith: searching('endsWith'),
  includes: searching('includes'),
  indexOf: searching('indexOf'),
  lastIndexOf(text, [search, position]) {
    const needle = toText(search);
    spendOnText((text.length + 1) * needle.length);
    return text.lastIndexOf(needle, optionalNumber(position));
  },
  padEnd: padding('padEnd'),
  padStart: padding('padStart'),
  repeat(text, [value]) {
    const count = Math.trunc(toNumber(value));
    if (count < 0 || count === Infinity) throw new Fault('repeat needs a count of zero or more.');
    reserve(text.length * count);
    return text.repeat(count);
  },
  replace: replacing('replace'),
  replaceAll: replacing('replaceAll'),
  slice: (text, [start, end]) => text.slice(toNumber(start), optionalNumber(end)),
  split(text, [separator, limit]) {
    if (separator === undefined) return limit !== undefined && toNumber(limit) >>> 0 === 0 ? [] : [text];
    const needle = needleFor(text, separator);
    countMatches(text, needle);
    return text.split(needle, optionalNumber(limit));
  },
  startsWith: searching('startsWith'),
  substring: (text, [start, end]) => text.substring(toNumber(start), optionalNumber(end)),
  toLowerCase: scanning('toLowerCase'),
  toUpperCase: scanning('toUpperCase'),
  trim: (text) => text.trim(),
  trimEnd: (text) => text.trimEnd(),
  trimStart: (text) => text.trimStart(),
};
