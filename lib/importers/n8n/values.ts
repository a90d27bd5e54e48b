import { asText, fieldOf, isObject, type JsonObject } from '@/lib/json';
import { Untranslatable, verbatim } from '../translation';
import { type Meanings, translateExpression } from './expression';
import { braced, sourceOf } from './shape';

/** A choice from a list is saved with how it was chosen. */
const chosen = (raw: unknown) => (fieldOf(raw, '__rl') ? fieldOf(raw, 'value') : raw);

/** Texts at the even places, and expressions between them. Only a text that begins with = holds any. */
export function piecesOf(raw: unknown): string[] {
  const text = asText(chosen(raw) ?? '');
  if (!text.startsWith('=')) return [text];
  const pieces: string[] = [];
  let from = 1;
  for (let open = text.indexOf('{{', from); open >= 0; open = text.indexOf('{{', from)) {
    const close = text.indexOf('}}', open + 2);
    if (close < 0 || text[open - 1] === '\\')
      throw new Untranslatable('One of its texts has braces that are escaped or left open.');
    pieces.push(text.slice(from, open), text.slice(open + 2, close));
    from = close + 2;
  }
  return [...pieces, text.slice(from)];
}

export const isDynamic = (raw: unknown) => piecesOf(raw).length > 1;

/** A setting that decides what the node becomes. */
export function fixed<Value extends string | number | boolean>(raw: unknown, fallback: Value) {
  if (isDynamic(raw)) throw new Untranslatable('An expression decides a setting that has to be fixed here.');
  const [text = ''] = piecesOf(raw);
  const value = typeof fallback === 'number' ? Number(text) : typeof fallback === 'boolean' ? text === 'true' : text;
  if (Number.isNaN(value)) throw new Untranslatable('A setting that takes a number holds something else.');
  return (text === '' ? fallback : value) as Value extends string ? string : Value extends number ? number : boolean;
}

export const objectAt = (raw: unknown, ...path: string[]): JsonObject => {
  const value = path.reduce((outer, name) => fieldOf(outer, name), raw);
  return isObject(value) ? value : {};
};

export function rowsAt(raw: unknown, name: string): JsonObject[] {
  const rows = fieldOf(raw, name);
  return Array.isArray(rows) ? rows.filter(isObject) : [];
}

export const lacks = (what: string) => new Untranslatable(`Millrace has no counterpart of ${what}.`);

/** The options that are set, which must be among those that the caller keeps or that change nothing. */
export function optionsOf(raw: unknown, ...known: string[]): JsonObject {
  const options = objectAt(raw);
  const isSet = (value: unknown): boolean =>
    isObject(value) ? Object.values(value).some(isSet) : value !== false && value !== '';
  const unknown = Object.keys(options).find((name) => !known.includes(name) && isSet(options[name]));
  if (unknown !== undefined) throw lacks(`its option "${unknown}"`);
  return options;
}

export const namesIn = (raw: unknown) =>
  fixed(raw, '')
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);

// Characters for private use, which stand for the expressions while a text is parsed as JSON.
const [QUOTED, BARE] = ['\uE000', '\uE001'];

/** Turns a node's parameters into ours. */
export class Values {
  constructor(readonly meanings: Meanings) {}

  private translate = (source: string) => translateExpression(source, this.meanings);

  /** n8n joins values into a text as JavaScript does, and leaves out those that are missing. */
  private asText = (source: string) => `String(${this.translate(source)} ?? '')`;

  private sole(raw: unknown): string | undefined {
    const [head, source, tail, more] = piecesOf(raw);
    return head === '' && tail === '' && more === undefined ? this.translate(source as string) : undefined;
  }

  /** A template that gives text. */
  text(raw: unknown, literal = verbatim, expression = this.asText): string {
    return piecesOf(raw)
      .map((piece, index) => (index % 2 ? braced(expression(piece)) : literal(piece)))
      .join('');
  }

  /** An expression that gives the value. */
  source(raw: unknown): string {
    if (typeof chosen(raw) !== 'string') return sourceOf(JSON.stringify(chosen(raw) ?? null));
    const parts = () => piecesOf(raw).map((piece, index) => (index % 2 ? this.asText(piece) : JSON.stringify(piece)));
    return this.sole(raw) ?? (isDynamic(raw) ? `(${parts().join(' + ')})` : (parts()[0] as string));
  }

  /** A parameter that gives the value, whatever its type. */
  value(raw: unknown): unknown {
    if (Array.isArray(raw)) return raw.map((part) => this.value(part));
    if (isObject(chosen(raw))) return this.fields(Object.entries(raw as JsonObject));
    if (typeof chosen(raw) !== 'string') return chosen(raw) ?? null;
    const sole = this.sole(raw);
    return sole ? braced(`${sole} ?? null`) : this.text(raw);
  }

  fields(entries: [string, unknown][]): JsonObject {
    return Object.fromEntries(entries.map(([name, value]) => [name, this.value(value)]));
  }

  /** A parameter that gives the value which a text of JSON spells. */
  json(raw: unknown): unknown {
    const parsed = (source: string) =>
      braced(`typeof ${source} === 'string' ? JSON.parse(${source}) : ${source} ?? null`);
    const sole = this.sole(raw);
    if (sole) return sole.startsWith('JSON.stringify(') ? braced(`JSON.parse(${sole})`) : parsed(sole);
    const pieces = piecesOf(raw);
    let isQuoted = false;
    const marked = pieces.map((piece, index) => {
      if (index % 2) return isQuoted ? `${QUOTED}${index}${QUOTED}` : `"${BARE}${index}"`;
      for (const [token] of piece.matchAll(/\\.|"/gs)) if (token === '"') isQuoted = !isQuoted;
      return piece;
    });
    // An author who escapes a value by hand has made it JSON already.
    const quoted = (source = '') =>
      /stringify|replace/.test(source) ? `JSON.parse('"' + ${this.asText(source)} + '"')` : this.asText(source);
    const fill = (key: string, value: unknown) => {
      if (key.includes(QUOTED) || key.includes(BARE)) throw new SyntaxError();
      if (typeof value !== 'string') return value;
      if (value.startsWith(BARE)) return parsed(this.translate(pieces[Number(value.slice(1))] ?? ''));
      return value
        .split(QUOTED)
        .map((part, index) => (index % 2 ? braced(quoted(pieces[Number(part)])) : verbatim(part)))
        .join('');
    };
    try {
      return JSON.parse(marked.join(''), fill);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      if (pieces.length === 1) throw new Untranslatable('One of its parameters is not valid JSON.');
      return braced(`JSON.parse(${this.source(raw)})`);
    }
  }
}
