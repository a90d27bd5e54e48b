import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fuzz, outcomeOf, soup } from '@/tests/support/fuzz';
import { LIMITS } from '../limits';
import { compileExpression, compileTemplate, splitEquality } from './index';
import { renameInExpression, renameInTemplate } from './rename';

const read = (name) => (data) => data[name];
const bindings = { path: ([name]) => ({ read: read(name), length: 1 }), variable: read, credential: read };
const fill = (text, data, place?) => compileTemplate(text, bindings, place)(data);
const data = { a: 'x"\\/&', b: [1, { c: null }], V: 2 };
const PLACES = ['text', 'url', 'json', 'form', 'html', 'markup', 'pieces'];
const anyText = fc.string({ unit: 'grapheme' });
const awkward = fc.oneof(anyText, soup(`" \\ / . .. ? # & = + % %2e @ : {{ }} {{a}} \${variable.V} < ' a`, 5));
const wellFormed = awkward.map((text) => text.toWellFormed());

const source = soup(`{{ }} { } ( ) [ ] a b a.c b[1] . ?. , : ? ?? => x ' " \` \${ \\ \\u // /* */ / ... 1 1n 0x - ! + ==
  \${variable.V} \${credential.V} .map( .repeat( .join( JSON.parse( Math. async new typeof # @ https:// %`);
const template = fc.oneof(
  source,
  fc.tuple(source, source, source).map(([a, b, c]) => `${a}{{${b}}}${c}`),
);

it('gives a value or a clear error for any text in any place', () => {
  fuzz(
    3000,
    fc.property(template, fc.constantFrom(...PLACES), (text, place) => {
      const { error } = outcomeOf(() => fill(text, data, place));
      if (error) expect(error.code).toMatch(/^(INVALID_(EXPRESSION|URL)|EXPRESSION_\w+|MISSING_VALUE)$/);
      outcomeOf(() => compileExpression(text, bindings)(data));
      splitEquality(text);
    }),
  );
});

it('reads the same values after a rename', () => {
  const operand = fc.constantFrom('a', '{a}', '{a:1}.a', '"a"', '`a${a}`', 'b.map(a=>a)', 'b.map(z=>[a,z])', '/*a*/1');
  const sound = fc.array(operand, { minLength: 1 }).map((parts) => `a {{ [${parts}] }}`);
  const renamed = { ...data, a: undefined, z: data.a, state: { node_outputs: { z: data.a } } };
  fuzz(
    1000,
    fc.property(fc.oneof(sound, template), (text) => {
      const { value } = outcomeOf(() => fill(text, data));
      expect(outcomeOf(() => fill(renameInTemplate(text, new Map([['a', 'z']])), renamed)).value).toEqual(value);
    }),
  );
});

it('lets any value be read back from JSON, a form and a URL, or refuses a dot segment', () => {
  fuzz(
    1000,
    fc.property(wellFormed, fc.jsonValue(), (a, b) => {
      const json = fill('{"text": "\\"{{a}}", "value": {{b}}}', { a, b }, 'json');
      expect(JSON.parse(json)).toEqual({ text: `"${a}`, value: JSON.parse(JSON.stringify(b)) });
      expect([...new URLSearchParams(fill('k={{a}}&z=1', { a }, 'form')).values()]).toEqual([a, '1']);
      const { value, error } = outcomeOf(() => new URL(fill('https://example.com/p/{{a}}/q?k={{a}}', { a }, 'url')));
      if (error) return void expect(a).toMatch(/^\.\.?$/);
      expect(value.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'p', a, 'q']);
      expect([value.host, ...value.searchParams]).toEqual(['example.com', ['k', a]]);
    }),
  );
});

it('keeps a URL within the domain that its author wrote', () => {
  const written = fc.constantFrom('https://{{a}}.example.com/', 'https://example.com{{a}}', 'http://example.com:{{a}}');
  fuzz(
    1000,
    fc.property(written, awkward, (text, a) => {
      const url = URL.parse(outcomeOf(() => fill(text, { a }, 'url')).value ?? '');
      if (url) expect(url.hostname).toMatch(/(^|\.)example\.com$/);
    }),
  );
});

it.each([
  ['(', 'a', ')'],
  ['[', 'a', ']'],
  ['!', 'a', ''],
  ['', 'a', '+a'],
  ['', 'a', '.a'],
  ['', 'a', '[a]'],
  ['', 'a', '()'],
  ['', 'a', '``'],
  ['a?a:', 'a', ''],
  ['`${', 'a', '}`'],
  ['a=>', 'a', ''],
  ['b.map(([', 'a', '])=>a)'],
])('survives %s%s%s nested as deeply as the length allows', (open, core, close) => {
  const most = Math.floor((LIMITS.expressionCharacters - 1) / (open + close).length);
  for (const times of [most, most >> 1, most >> 3]) {
    const text = open.repeat(times) + core + close.repeat(times);
    outcomeOf(() => compileExpression(text, bindings)(data));
    expect(renameInExpression(text, new Map([['a', 'z']]))).toHaveLength(text.length);
  }
});
