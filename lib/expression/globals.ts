import { tokTypes } from 'acorn';
import { isObject, type JsonObject } from '../json';
import { Fault, kindOf } from './errors';
import { COST, checkDepth, checkLength, spend } from './fuel';
import { itemsOf, keysOf, member, setField, toKey, toNumber, toText } from './values';

type GlobalFunction = (args: unknown[]) => unknown;

// Pays first, because a small value that shares its parts can be astronomically large as text.
function spendOnJson(value: unknown, indent: number, depth: number): void {
  spend(4 + indent * depth * COST.character);
  if (typeof value === 'string') spend(value.length);
  else if (typeof value === 'number') spend(Number.isInteger(value) ? 4 : COST.numberAsText);
  else if (typeof value === 'object' && value !== null) {
    checkDepth(depth);
    spend(COST.allocation + depth);
    const parts = Array.isArray(value) ? value : [...keysOf(value), ...Object.values(value)];
    for (const part of parts) spendOnJson(part, indent, depth + 1);
  }
}

function stringify([value, replacer, space]: unknown[]): string | undefined {
  if (replacer !== null && replacer !== undefined) throw new Fault('JSON.stringify takes no replacer. Pass null.');
  const gap = typeof space === 'number' || typeof space === 'string' ? space : undefined;
  spendOnJson(value, gap ? 10 : 0, 0);
  const json: string | undefined = JSON.stringify(value, null, gap);
  checkLength(json?.length ?? 0);
  return json;
}

function scanned(value: unknown): string {
  const text = toText(value);
  spend(COST.allocation + text.length * COST.parsedCharacter);
  return text;
}

function reading<T>(read: (text: string) => T, problem: string): (args: unknown[]) => T {
  return ([value]) => {
    try {
      return read(scanned(value));
    } catch (error) {
      throw error instanceof SyntaxError || error instanceof URIError ? new Fault(problem) : error;
    }
  };
}

function parseJson(text: string): unknown {
  // Brackets are the dearest characters: each makes a list or an object.
  for (const bracket of '[{') {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) spend(COST.numberAsText);
  }
  return JSON.parse(text);
}

function fromEntries([entries]: unknown[]): JsonObject {
  const object: JsonObject = {};
  for (const entry of itemsOf(entries)) {
    if (typeof entry !== 'object' || entry === null) {
      throw new Fault(`Object.fromEntries needs [key, value] pairs, but got ${kindOf(entry)}.`);
    }
    spend(COST.field);
    setField(object, toKey(member(entry, 0)), member(entry, 1));
  }
  return object;
}

function listFrom([source]: unknown[]): unknown[] {
  if (!isObject(source)) return itemsOf(source).slice();
  const length = Math.max(0, Math.trunc(toNumber(member(source, 'length'))) || 0);
  spend(length * COST.allocation);
  return Array.from({ length }, (_, index) => member(source, index));
}

const MATH = ['abs', 'cbrt', 'ceil', 'exp', 'floor', 'log', 'log10', 'log2', 'round', 'sign', 'sqrt', 'trunc'] as const;

const encode = reading(encodeURIComponent, 'The text holds half of a character, which cannot be percent-encoded.');

export function percentEncode(text: string): string {
  return encode([text]);
}

export const FUNCTIONS = new Map<string, GlobalFunction>([
  ...MATH.map((name): [string, GlobalFunction] => [`Math.${name}`, ([value]) => Math[name](toNumber(value))]),
  ['Math.max', (args) => args.reduce<number>((most, value) => Math.max(most, toNumber(value)), -Infinity)],
  ['Math.min', (args) => args.reduce<number>((least, value) => Math.min(least, toNumber(value)), Infinity)],
  ['Math.pow', ([base, exponent]) => toNumber(base) ** toNumber(exponent)],
  ['JSON.parse', reading(parseJson, 'JSON.parse got text that is not JSON.')],
  ['JSON.stringify', stringify],
  ['Object.keys', ([value]) => keysOf(value)],
  ['Object.values', ([value]) => keysOf(value).map((key) => (value as JsonObject)[key])],
  ['Object.entries', ([value]) => keysOf(value).map((key) => [key, (value as JsonObject)[key]])],
  ['Object.fromEntries', fromEntries],
  ['Array.from', listFrom],
  ['Array.isArray', ([value]) => Array.isArray(value)],
  ['Number.isFinite', ([value]) => Number.isFinite(value)],
  ['Number.isInteger', ([value]) => Number.isInteger(value)],
  ['Number.isNaN', ([value]) => Number.isNaN(value)],
  ['Number', (args) => (args.length > 0 ? toNumber(args[0]) : 0)],
  ['String', (args) => (args.length > 0 ? toText(args[0]) : '')],
  ['Boolean', ([value]) => Boolean(value)],
  ['isNaN', ([value]) => Number.isNaN(toNumber(value))],
  ['parseInt', ([value, radix]) => Number.parseInt(scanned(value), toNumber(radix))],
  ['parseFloat', ([value]) => Number.parseFloat(scanned(value))],
  ['encodeURIComponent', encode],
  ['decodeURIComponent', reading(decodeURIComponent, 'decodeURIComponent got a malformed % escape.')],
]);

export const CONSTANTS = new Map<string, unknown>([
  ['undefined', undefined],
  ['NaN', Number.NaN],
  ['Infinity', Infinity],
  ['Math.PI', Math.PI],
  ['Math.E', Math.E],
]);

const GLOBAL_NAMES = new Set([...FUNCTIONS.keys(), ...CONSTANTS.keys(), 'Date'].map((name) => name.split('.')[0]));

export function isGlobal(name: string): boolean {
  return GLOBAL_NAMES.has(name);
}

/** Names that a node id, `saveAs` or Start variable cannot take, because the language owns them. */
export function isReservedWord(name: string): boolean {
  const isKeyword = Object.hasOwn(tokTypes, `_${name}`);
  return isKeyword || isGlobal(name) || name === 'enum' || name === '__proto__';
}
