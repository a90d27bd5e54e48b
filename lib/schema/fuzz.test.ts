import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fuzz, jsonWith, outcomeOf, soup } from '@/tests/support/fuzz';
import { inlineRefs, matchesPattern, validateJson } from './index';

const REFERENCES = ['#', '#/$defs/a', '#/$defs/b', '#/properties/a'];
const value = jsonWith(['a', 'b'], ['a', 'b', 'a/b', '%'], 2);
const name = fc.constantFrom('a', 'b', 'a/b', 'toString', '__proto__');

const { schema } = fc.letrec((tie) => {
  const inner = fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom({}, { type: 'string' }, { $ref: '#/$defs/a' }),
    tie('schema'),
  );
  const several = fc.array(inner, { minLength: 1, maxLength: 2 });
  const keywords = {
    $ref: fc.constantFrom(...REFERENCES.slice(0, 3)),
    type: fc.constantFrom('object', 'array', 'string', 'number'),
    properties: fc.array(fc.tuple(name, inner), { maxLength: 2 }).map(Object.fromEntries),
    required: fc.uniqueArray(name, { maxLength: 2 }),
    additionalProperties: fc.oneof(fc.constant(false), inner),
    unevaluatedProperties: fc.constant(false),
    ...{ items: inner, not: inner, if: inner, then: inner, else: inner, contains: inner },
    ...{ prefixItems: several, anyOf: several, oneOf: several, allOf: several },
    enum: fc.array(value, { maxLength: 2 }),
    uniqueItems: fc.constant(true),
    minItems: fc.nat(2),
  };
  const keyword = fc.oneof(...Object.entries(keywords).map(([key, one]) => fc.tuple(fc.constant(key), one)));
  return { schema: fc.array(keyword, { maxLength: 3 }).map(Object.fromEntries) };
});
const whole = fc.tuple(schema, schema, schema).map(([root, a, b]) => ({ ...root, $defs: { a, b } }));

it('takes the same values once its references are written out', () => {
  fuzz(
    500,
    fc.property(whole, fc.array(value, { minLength: 5 }), (written, values) => {
      const inlined = inlineRefs(written);
      for (const given of values) {
        const { value: violations, error } = outcomeOf(() => validateJson(written, given));
        if (error) expect(error.message).toContain('circle');
        else expect(validateJson(inlined, given).length > 0).toBe(violations.length > 0);
      }
    }),
  );
});

it('gives violations or a clear error for anything that stands for a schema', () => {
  const keys =
    '$ref $id $defs $anchor $dynamicRef $schema a type items properties pattern format enum const multipleOf';
  const anything = jsonWith([...REFERENCES, 'object', '(', 'url', 'http://[', '#/%'], keys.split(' '));
  fuzz(
    1000,
    fc.property(anything, value, (written, given) => {
      const { error } = outcomeOf(() => validateJson(written, given));
      if (error)
        expect(error.message).toMatch(
          /^The JSON Schema cannot be used\. (?!.*(Cannot read|is not a function|Cannot convert))/,
        );
      else if (typeof written === 'object') inlineRefs(written);
    }),
  );
});

it('matches a pattern as JavaScript does, or refuses it', () => {
  const pattern = soup(String.raw`a b . * + ? | ( ) (?: [ ] [^ ^ $ - \d \w \s \S \b \. \u0061 {2} {1,2}`, 6);
  fuzz(
    1000,
    fc.property(pattern, soup('a b 1 . - \u00a0', 4), (source, text) => {
      const { value: matches, error } = outcomeOf(() => matchesPattern(source, text));
      let native: RegExp;
      try {
        native = new RegExp(source, 'u');
      } catch {
        return;
      }
      if (!error) expect(matches).toBe(native.test(text));
    }),
  );
});
