import { MillraceError } from '@/lib/errors';
import type { Pieces } from '@/lib/expression';
import { asText } from '@/lib/json';
import { type Engine, replaceTokens, SLOT } from './scan';

const misplaced = (where: string) =>
  new MillraceError(
    'INVALID_PARAMETER',
    `Statement: a {{ }} stands in ${where}, where no value can be bound. Put it where a value would stand.`,
  );

/** As both drivers take it. Objects and lists are JSON. */
const scalar = (value: unknown) => (typeof value === 'object' && value !== null ? JSON.stringify(value) : value);

/** Leaves one slot for each value, so that `'%{{ x }}%'` is one value and a slot in a comment is none. */
function settle(engine: Engine, { texts, values }: Pieces): Pieces {
  if (texts.some((text) => text.includes(SLOT))) throw misplaced('a statement with a NUL character');
  const settled: unknown[] = [];
  let next = 0;
  const text = replaceTokens(engine, texts.join(SLOT), (token) => {
    if (!token.includes(SLOT)) return token;
    const own = values.slice(next, next + token.split(SLOT).length - 1);
    next += own.length;
    if (/^[-#/]/.test(token)) return ' ';
    const [quote = ''] = token;
    if (token === SLOT) settled.push(own[0]);
    else if (quote !== "'" && !(engine === 'mysql' && quote === '"'))
      throw misplaced('a quoted name or a special text');
    else if (engine === 'mysql' && token.includes('\\')) throw misplaced('a text with a backslash');
    else if (token.split(quote).length % 2 === 0) throw misplaced('a text that never closes');
    else {
      const parts = token
        .slice(1, -1)
        .replaceAll(quote + quote, quote)
        .split(SLOT);
      const isWhole = token.length === 3 && own[0] === null;
      settled.push(isWhole ? null : parts.reduce((whole, part, index) => whole + asText(own[index - 1]) + part));
    }
    return SLOT;
  });
  return { texts: text.split(SLOT), values: settled };
}

const IN_LIST = /\b(NOT\s+)?IN\s*\(\s*$/i;
const [ARRAY_BEFORE, ARRAY_AFTER] = [/\b(ANY|ALL|UNNEST)\s*\(\s*$/i, /^\s*::[\w ]+\[\]/];
/** After these names only a written text may stand. MySQL's INTERVAL takes any value. */
const TYPED: Record<Engine, RegExp> = {
  postgresql: /\b(INTERVAL|DATE|TIME|TIMESTAMP|TIMESTAMPTZ)\s+$/i,
  mysql: /\b(DATE|TIME)\s+$/i,
};

/** The statement with a placeholder for each value. No value ever becomes part of its text. */
export function bind(engine: Engine, pieces: Pieces): { text: string; values: unknown[] } {
  const { texts, values: given } = settle(engine, pieces);
  const values: unknown[] = [];
  const mark = (value: unknown) => (engine === 'mysql' ? values.push(value) && '?' : `$${values.push(value)}`);
  const marked = given.map((value, index) => {
    const [before = '', after = ''] = [texts[index], texts[index + 1]];
    const list = Array.isArray(value) && /^\s*\)/.test(after) && IN_LIST.exec(before);
    if (list && engine === 'postgresql') return before.replace(IN_LIST, list[1] ? '<> ALL(' : '= ANY(') + mark(value);
    if (list)
      return before + (value.map((item) => mark(scalar(item))).join(', ') || 'SELECT NULL FROM DUAL WHERE FALSE');
    const typed = TYPED[engine].exec(before);
    if (typed) return `${before.slice(0, typed.index)}CAST(${mark(scalar(value))} AS ${typed[1]})`;
    const isArray =
      engine === 'postgresql' && Array.isArray(value) && (ARRAY_BEFORE.test(before) || ARRAY_AFTER.test(after));
    return before + mark(isArray ? value : scalar(value));
  });
  return { text: marked.join('') + texts.at(-1), values };
}
