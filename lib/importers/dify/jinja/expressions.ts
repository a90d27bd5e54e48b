import { member } from '../../translation';
import { isScalar, literal, truthOf, typed, type Value } from '../values';
import { bounded, either, FILTERS, itemAt, itemsOf, METHODS, printed, UNDEFINED, unsure } from './filters';
import { beyond } from './tags';

export type Names = (name: string) => Value | undefined;

const MOST_WORDS = 500;
const CONSTANTS = new Map([
  ['true', typed('boolean', 'true')],
  ['false', typed('boolean', 'false')],
  ['none', unsure('string', 'null')],
]);
const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" }));
const ORDERS = ['<', '>', '<=', '>='];

const truth = (source: string) => typed('boolean', `(${source})`);
const isTruth = ({ type, mayLack }: Value) => type === 'boolean' && !mayLack;

function unquoted(word: string): string {
  return word.slice(1, -1).replace(/\\(.)/gs, (written, letter) => {
    const meant = ESCAPES.get(letter);
    if (meant === undefined) throw beyond(`the escape ${written}`);
    return meant;
  });
}

/** Reads the words of one tag by Jinja's precedence, from the loosest operator down. */
export class Reader {
  private position = 0;

  constructor(
    private readonly words: string[],
    private readonly names: Names,
  ) {
    if (words.length > MOST_WORDS) throw beyond('a very long tag');
  }

  /** The next word, if it is one of these. */
  take(...wanted: string[]): string | undefined {
    return wanted.includes(this.words[this.position] ?? '') ? this.next() : undefined;
  }

  next(): string {
    const word = this.words[this.position++];
    if (word === undefined) throw beyond('a tag that ends too soon');
    return word;
  }

  expect(word: string): void {
    if (!this.take(word)) throw beyond(`"${this.next()}"`);
  }

  /** All that is left of the tag. A loop's list has no `if` of its own. */
  rest(isList = false): Value {
    const value = isList ? this.or() : this.value();
    if (this.position < this.words.length) throw beyond(`"${this.next()}"`);
    return value;
  }

  private value(): Value {
    const value = this.or();
    if (!this.take('if')) return value;
    const when = truthOf(this.or());
    const other = this.take('else') ? this.value() : UNDEFINED;
    return either(value, other, bounded(`(${when} ? ${value.source} : ${other.source})`));
  }

  private chain(
    operators: string[],
    operand: () => Value,
    join: (a: Value, b: Value, operator: string) => Value,
  ): Value {
    let value = operand();
    for (let operator = this.take(...operators); operator; operator = this.take(...operators)) {
      value = join(value, operand(), operator);
      bounded(value.source);
    }
    return value;
  }

  private or(): Value {
    const and = () =>
      this.chain(
        ['and'],
        () => this.not(),
        (a, b) =>
          isTruth(a) && isTruth(b)
            ? truth(`${a.source} && ${b.source}`)
            : either(a, b, `(${truthOf(a)} ? ${b.source} : ${a.source})`),
      );
    return this.chain(['or'], and, (a, b) =>
      isTruth(a) && isTruth(b)
        ? truth(`${a.source} || ${b.source}`)
        : either({ ...a, mayLack: false }, b, `(${truthOf(a)} ? ${a.source} : ${b.source})`),
    );
  }

  private not(): Value {
    return this.take('not') ? truth(`!${truthOf(this.not())}`) : this.comparison();
  }

  private comparison(): Value {
    const a = this.sum();
    const operator = this.take('==', '!=', 'in', 'not', ...ORDERS);
    if (!operator) return a;
    if (operator === 'not') this.expect('in');
    const b = this.sum();
    if (ORDERS.includes(operator)) return truth(`${a.source} ${operator} ${b.source}`);
    if (!isScalar(a) && (!isScalar(b) || !operator.endsWith('=')))
      throw beyond('a comparison of what may be lists or objects');
    if (operator.endsWith('=')) return truth(`${a.source} ${operator}= ${b.source}`);
    const within =
      b.type === 'any'
        ? `(typeof ${b.source} === "string" ? ${b.source} : ${itemsOf(b).source})`
        : b.type === 'string'
          ? b.source
          : itemsOf(b).source;
    return truth(`${operator === 'not' ? '!' : ''}${within}.includes(${a.source})`);
  }

  private sum(): Value {
    const arithmetic = (a: Value, b: Value, operator: string) => {
      const types = new Set([a.type, b.type].filter((type) => type !== 'any'));
      const [type = 'any'] = types;
      const isSum = operator === '+' && type === 'string';
      // Python repeats a text that is multiplied, and adds lists.
      const isNumeric = type === 'number' && (operator !== '*' || a.type === b.type);
      if (types.size !== 1 || !(isSum || isNumeric)) throw beyond(`${operator} on what may not be numbers`);
      return typed(type, `(${a.source} ${operator} ${b.source})`);
    };
    const product = () => this.chain(['*'], () => this.filtered(), arithmetic);
    const joined = () => this.chain(['~'], product, (a, b) => typed('string', `(${printed(a)} + ${printed(b)})`));
    return this.chain(['+', '-'], joined, arithmetic);
  }

  private filtered(): Value {
    let value = this.path();
    for (let operator = this.take('|', 'is'); operator; operator = this.take('|', 'is'))
      value = operator === '|' ? this.call(FILTERS, this.next(), value) : this.test(value);
    return value;
  }

  private test({ source }: Value): Value {
    const equals = this.take('not') ? '!==' : '===';
    const name = this.next();
    if (name === 'none') return truth(`${source} ${equals} null`);
    if (name === 'string') return truth(`typeof ${source} ${equals} "string"`);
    if (name === 'defined') return truth(`(${source} !== undefined) ${equals} true`);
    throw beyond(`the test "${name}"`);
  }

  private listUpTo(closing: string): Value[] {
    const values: Value[] = [];
    while (!this.take(closing)) {
      if (values.length > 0) this.expect(',');
      values.push(this.value());
    }
    return values;
  }

  private call(table: typeof FILTERS, name: string, value: Value): Value {
    const [apply, most = 0] = table.get(name) ?? [];
    if (!apply) throw beyond(`"${name}"`);
    const args = this.take('(') ? this.listUpTo(')') : [];
    if (args.length > most) throw beyond(`"${name}" with ${args.length} arguments`);
    const result = apply(value, ...args);
    bounded(result.source);
    return result;
  }

  private path(): Value {
    let value = this.primary();
    for (let opening = this.take('.', '['); opening; opening = this.take('.', '[')) {
      if (opening === '[') {
        const key = this.value();
        this.expect(']');
        const source = key.type === 'number' ? itemAt(value, key.source) : `${value.source}[${key.source}]`;
        value = unsure('any', bounded(source));
        continue;
      }
      const name = this.next();
      // On an object, Python finds a method such as `items` before a member of that name.
      if (this.words[this.position] === '(') value = this.call(METHODS, name, value);
      else if (METHODS.has(name) || name === 'length') throw beyond(`".${name}"`);
      else value = unsure('any', value.source + member(name));
    }
    return value;
  }

  private primary(): Value {
    const word = this.next();
    if (word === '(') {
      const value = this.value();
      this.expect(')');
      return value;
    }
    if (word === '[')
      return typed(
        'array',
        bounded(
          `[${this.listUpTo(']')
            .map(({ source }) => source)
            .join(', ')}]`,
        ),
      );
    if (/^["']./s.test(word)) return typed('string', literal(unquoted(word)));
    if (/^(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?$/.test(word)) return typed('number', word);
    if (word === '-' && /^[1-9]\d*$/.test(this.words[this.position] ?? '')) return typed('number', `(-${this.next()})`);
    if (!/^[\p{L}_]/u.test(word)) throw beyond(`"${word}"`);
    const name = word === 'loop' && this.take('.') ? `loop.${this.next()}` : word;
    const value = CONSTANTS.get(word.replace(/^[TFN]/, (first) => first.toLowerCase())) ?? this.names(name);
    if (!value && (word === 'loop' || this.words[this.position] === '(')) throw beyond(`"${name}"`);
    return value ?? UNDEFINED;
  }
}
