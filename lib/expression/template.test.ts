import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileTemplate, isTemplate } from './index';

const bindings = {
  path: ([name]) => ({ read: (data) => data[name], length: 1 }),
  variable: (name) => (data) => data[name],
  credential: () => () => 's"&/',
};
const fill = (source, data = {}, place = 'text') => compileTemplate(source, bindings, place)(data);
const failure = (code, text = '') => expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('text', () => {
  it.each([
    ['{{ {a:{b:1}} }}', { a: { b: 1 } }],
    ['{{{a:{b:1}}}}', { a: { b: 1 } }],
    ['{{ "}}" }}', '}}'],
    ['{{ "{{" }} x }}', '{{ x }}'],
    ['${variable.N}', 5],
    [' {{ N }}', ' 5'],
    ['{{ [N] }}/{{ null }}/{{ {N} }}', '[5]/null/{"N":5}'],
    ['${HOME} ${env.HOME} ${{ N }}', '${HOME} ${env.HOME} $5'],
    ['{{ "$" }}{variables.N}', '${variables.N}'],
    ['<{{ sly }}>', '<{{ N }} ${credential.KEY}>'],
  ])('fills %s', (source, expected) => {
    expect(fill(source, { N: 5, sly: '{{ N }} ${credential.KEY}' })).toEqual(expected);
  });

  it.each(['{{ a.b.c }}', 'Hi {{ a.b.c }}'])('names the path that has no value in %s', (source) => {
    expect(() => fill(source)).toThrow(failure('MISSING_VALUE', 'a.b.c has no value. Add ?? ""'));
  });

  it.each(['Hi {{ a', 'Hi {{ a }', 'Hi {{ }}', '{{a}}'.repeat(1001)])('refuses malformed template %#', (source) => {
    expect(() => fill(source)).toThrow(failure('INVALID_EXPRESSION', 'column'));
  });

  it('refuses to grow past the size of a value', () => {
    expect(() => fill('{{a}}'.repeat(40), { a: 'a'.repeat(1e6) })).toThrow(failure('EXPRESSION_TOO_COSTLY'));
  });

  it('tells templates from plain text', () => {
    expect(['{{', '${variable.A}', '${credential.A}'].every(isTemplate)).toBe(true);
    expect(['{ {', '${other.A}', '{"a":{"b":1}}'].some(isTemplate)).toBe(false);
  });
});

describe('JSON and forms', () => {
  it('keeps any value in its place in JSON', () => {
    const source = '{"a":"\\"{{ s }}\\\\","b":{{ v }},"{{ "k" }}":[{{ s }},"${credential.K}"]}';
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.jsonValue(), (s, v) => {
        const expected = JSON.stringify({ a: `"${s}\\`, b: v, k: [s, 's"&/'] });
        expect(fill(source, { s, v }, 'json')).toBe(expected);
      }),
      { seed: 1 },
    );
  });

  it('gives JSON text for a lone expression', () => {
    expect(fill('{{ a }}', { a: 'x' }, 'json')).toBe('"x"');
  });

  it.each(['{"a": {{ a }}', '"\\{{ a }}"', '{ {{ a }}: 1 }', '1{{ a }}'])('refuses %s as not JSON', (source) => {
    expect(() => fill(source, {}, 'json')).toThrow(failure('INVALID_EXPRESSION', 'not JSON'));
  });

  it('percent-encodes form values, and keeps the type of a lone one', () => {
    expect(fill('a={{ a }}&b=1', { a: 'x&b=+ é' }, 'form')).toBe('a=x%26b%3D%2B%20%C3%A9&b=1');
    expect(fill('{{ a }}', { a: { b: 1 } }, 'form')).toEqual({ b: 1 });
  });
});

describe('URLs', () => {
  const url = (source, v) => fill(source, { v, BASE: 'https://api.test', V1: 'https://api.test/v1' }, 'url');

  it.each([
    ['{{ v }}', 'https://a.test/x?y=1', 'https://a.test/x?y=1'],
    ['${variable.BASE}/u/{{ v }}?q={{ v }}#{{ v }}', 'a/?&', 'https://api.test/u/a%2F%3F%26?q=a%2F%3F%26#a%2F%3F%26'],
    ['${variable.BASE}{{ v }}', '/a b/c?d=1', 'https://api.test/a%20b/c?d=1'],
    ['${variable.V1}{{ v }}', '/a/b', 'https://api.test/v1/a/b'],
    ['https://api.example.com{{ v }}', '/a/b', 'https://api.example.com/a/b'],
    ['https://api.example.com{{ v }}.json', '/a', 'https://api.example.com/a.json'],
    ['https://{{ v }}.example.com/', 'eu.api', 'https://eu.api.example.com/'],
    ['https://{{ v }}/x', 'a.test:8443', 'https://a.test:8443/x'],
    ['http://localhost:{{ v }}/x', 8080, 'http://localhost:8080/x'],
    ['http://node{{ v }}:8080/', 3, 'http://node3:8080/'],
    ['https://me:{{ v }}@a.test/', 'p@/', 'https://me:p%40%2F@a.test/'],
    ['https://a.test/../{{ v }}.txt?p=/{{ v }}', '..', 'https://a.test/../...txt?p=/..'],
  ])('fills %s', (source, value, expected) => {
    expect(url(source, value)).toBe(expected);
  });

  it.each([
    ['https://a.test/u/{{ v }}/x', '..'],
    ['https://a.test/u/{{ v }}', '.'],
    ['https://a.test/u/{{ v }}{{ v }}?x', '.'],
    ['https://a.test/u/%2e{{ v }}', '.'],
    ['${variable.V1}{{ v }}', '/%2E%2e/admin'],
    ['${variable.BASE}{{ v }}', '.other.test'],
    ['${variable.BASE}{{ v }}', '@other.test'],
    ['https://api.example.com{{ v }}', ':81'],
    ['https://{{ v }}.example.com', 'other.test/'],
    ['https://{{ v }}/other.test', ''],
    ['http://localhost:80{{ v }}', '80'],
  ])('refuses %s with %j', (source, value) => {
    expect(() => url(source, value)).toThrow(failure('INVALID_URL'));
  });

  it('keeps the host that the author wrote, whatever the values', () => {
    const value = fc.string({ unit: fc.constantFrom(...'/\\?#@:.%\t 。a1', 'other.test'), maxLength: 4 });
    const source = fc.constantFrom(
      'https://{{ a }}.api.test{{ b }}',
      'https://x{{ a }}{{ b }}.api.test/',
      'https://api.test{{ a }}{{ b }}',
      'https://api.test{{ a }}.json',
      'https://{{ a }}:{{ b }}@api.test',
      '${variable.BASE}{{ a }}{{ b }}',
    );
    fc.assert(
      fc.property(source, value, value, (text, a, b) => {
        let filled = '';
        try {
          filled = fill(text, { a, b, BASE: 'https://api.test' }, 'url');
        } catch (error) {
          expect(error.code).toBe('INVALID_URL');
        }
        if (URL.canParse(filled)) expect(new URL(filled).host).toMatch(/(^|\.)api\.test$/);
      }),
      { seed: 2, numRuns: 5000 },
    );
  });
});
