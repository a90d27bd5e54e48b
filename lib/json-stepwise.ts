// JSON.parse and JSON.stringify, on a piece of a large value at a time. Ten megabytes at once hold the thread for 50 ms.
import { MillraceError } from './errors';
import type { JsonObject } from './json';
import { LIMITS } from './limits';
import type { Stepwise } from './stepwise';

/** In characters. */
const PIECE = 32 * 1024;
const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [...'"\\,[]{}'].map((mark) =>
  mark.charCodeAt(0),
);
const NOT_SPACE = /[^ \t\n\r]|$/g;

function afterSpace(text: string, from: number): number {
  NOT_SPACE.lastIndex = from;
  return NOT_SPACE.exec(text)?.index ?? text.length;
}

/** The end of the text, if there is none. */
function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

/** Before parsing, which takes seconds over millions of levels, and twenty times the length of `{}` in memory. */
export function* checkShape(text: string, what: string, mostDepth = Number.POSITIVE_INFINITY): Stepwise<void> {
  let [depth, containers, pauseAt] = [0, 0, PIECE];
  for (let at = 0; at < text.length; at++) {
    if (at > pauseAt) {
      yield;
      pauseAt = at + PIECE;
    }
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++containers > LIMITS.jsonContainers) {
        const message = `${what} holds more than ${LIMITS.jsonContainers} lists and objects. Take it in parts, or as a file.`;
        throw new MillraceError('VALUE_TOO_LARGE', message);
      }
      if (++depth > mostDepth) {
        const message = `${what} is nested more than ${mostDepth} levels deep at character ${at}.`;
        throw new MillraceError('NESTING_TOO_DEEP', message);
      }
    }
  }
}

/** The comma or bracket that ends a piece of whole members. If the first is larger than a piece, its opening bracket. */
function endOfPiece(text: string, from: number): number {
  let depth = 0;
  let end = -1;
  for (let at = from; at < text.length; at++) {
    if (at - from > PIECE && end >= 0) return end;
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(text, at);
    else if (code === COMMA && depth === 0) end = at;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (depth++ === 0 && end < 0) end = at;
    } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && depth-- === 0) return at;
  }
  throw new SyntaxError();
}

const opens = (text: string, at: number) => text[at] === '[' || text[at] === '{';

/** Gives the list or object that opens at `start`, and where the text goes on after it. */
function* parseMembers(text: string, start: number, depth: number): Stepwise<[unknown, number]> {
  if (depth > LIMITS.valueDepth) throw new RangeError();
  const [open, close, whole] = text[start] === '[' ? ['[', ']', []] : ['{', '}', {}];
  for (let from = start + 1; ; ) {
    yield;
    let end = endOfPiece(text, from);
    const isLarge = opens(text, end);
    const members = JSON.parse(`${open}${text.slice(from, end)}${isLarge ? '[]' : ''}${close}`);
    if (afterSpace(text, from) === end && !isLarge && (from > start + 1 || text[end] === ',')) throw new SyntaxError();
    if (isLarge) {
      const [value, after] = yield* parseMembers(text, end, depth + 1);
      members[Object.keys(members)[0] as string] = value;
      end = afterSpace(text, after);
    }
    if (Array.isArray(whole)) (whole as unknown[]).push(...members);
    // Assigning would take a field called __proto__ for the prototype.
    else Object.defineProperties(whole, Object.getOwnPropertyDescriptors(members));
    if (text[end] === close) return [whole, end + 1];
    if (text[end] !== ',') throw new SyntaxError();
    from = end + 1;
  }
}

export function* parseStepwise(text: string): Stepwise<unknown> {
  const start = text.length > PIECE ? afterSpace(text, 0) : -1;
  if (!opens(text, start)) return JSON.parse(text);
  try {
    const [value, after] = yield* parseMembers(text, start, 1);
    if (afterSpace(text, after) === text.length) return value;
  } catch {
    // Only the parser that sees the whole text can say where its fault is.
  }
  return JSON.parse(text);
}

/** About how much of `room` the value leaves as text. It stops counting below zero. */
function roomAfter(value: unknown, room: number): number {
  if (typeof value === 'string') return room - value.length - 3;
  let left = room - 4;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && left >= 0; at++) left = roomAfter(value[at], left);
  } else if (typeof value === 'object') {
    for (const key in value) {
      left = roomAfter((value as JsonObject)[key], left - key.length);
      if (left < 0) break;
    }
  }
  return left;
}

/** Roughly, as JSON. It reads no more of the value than that. */
export const isLongerThan = (value: unknown, characters: number) => roomAfter(value, characters) < 0;

const isDivisible = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !('toJSON' in value) && isLongerThan(value, PIECE);

/** For a value that has no cycle. */
export function* stringifyStepwise(value: unknown): Stepwise<string> {
  if (!isDivisible(value)) return JSON.stringify(value);
  const entries = Array.isArray(value) ? undefined : Object.entries(value);
  const members = entries ?? (value as unknown[]);
  const together = (from: number, end: number) =>
    JSON.stringify(entries ? Object.fromEntries(entries.slice(from, end)) : members.slice(from, end)).slice(1, -1);
  let text = '';
  for (let from = 0, end = 0; from < members.length; from = end) {
    yield;
    const [name, first] = entries?.[from] ?? [undefined, members[from]];
    let room = roomAfter(members[end++], PIECE);
    for (; room >= 0 && end < members.length; end++) {
      room = roomAfter(members[end], room);
      if (room < 0) break;
    }
    const label = entries ? `${JSON.stringify(name)}:` : '';
    const piece = isDivisible(first) ? label + (yield* stringifyStepwise(first)) : together(from, end);
    text += text && piece ? `,${piece}` : piece;
  }
  return entries ? `{${text}}` : `[${text}]`;
}
