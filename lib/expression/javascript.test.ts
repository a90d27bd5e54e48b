import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileExpression } from './index';

const data = { n: 2.5, s: 'a,B, c', list: [3, '10', null, [1, [2]], 1], o: { a: 1, b: { c: 'x' }, valueOf: 1 } };
const bindings = { path: ([name]) => ({ read: () => data[name], length: 1 }) };

const ATOMS = `0 1 2 (-1) 1.5 NaN Infinity true false null undefined "" "1" "a" "," "$&$'" [] [2] ({}) n s list o o.b.c`;
const OPERATORS = '+ - * / % ** == != === !== < <= > >= && || ?? in';
const METHODS = `at charAt charCodeAt concat endsWith includes indexOf lastIndexOf padEnd padStart repeat replace
  replaceAll slice split startsWith substring toLowerCase toUpperCase trim flat join toReversed toFixed toString`;
const CALLBACKS = 'map filter find findIndex findLast findLastIndex flatMap some every reduce';
const FUNCTIONS = `Math.round Math.max Math.min Math.pow Math.sign Number String Boolean isNaN parseInt parseFloat
  encodeURIComponent Object.keys Object.values Object.entries Object.fromEntries Array.isArray Number.isInteger`;
const word = (words) => fc.constantFrom(...words.split(/\s+/));

const { expression } = fc.letrec((tie) => {
  const e = tie('expression');
  const args = fc.array(e, { maxLength: 2 });
  const receiver = fc.oneof(word('s list n'), e);
  const form = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      word(ATOMS),
      form((a, operator, b) => `(${a} ${operator} ${b})`, e, word(OPERATORS), e),
      form((operator, a) => `(${operator} ${a})`, word('! - + typeof'), e),
      form((a, b, c) => `(${a} ? ${b} : ${c})`, e, e, e),
      form((a, b) => `[${a}, ...${b}]`, e, receiver),
      form((a, b, c) => `({ k: ${a}, [${b}]: 1, ...${c} })`, e, e, e),
      form((a, b) => `\`<\${${a}}\${${b}}>\``, e, e),
      form((a, b) => `(${a})?.[${b}]`, receiver, e),
      form((a, name, rest) => `(${a})?.${name}(${rest})`, receiver, word(METHODS), args),
      form((a, name, body) => `(${a})?.${name}((n, s) => ${body})`, receiver, word(CALLBACKS), e),
      form((a) => `Object.entries(${a}).map(([s, { length: n }]) => [s, n])`, e),
      form((a) => `[${a}, ...list].toSorted()`, e),
      form((a, b) => `JSON.stringify(${a}, null, ${b})`, e, e),
      form((name, rest) => `${name}(${rest})`, word(FUNCTIONS), args),
    ),
  };
});

it('gives what JavaScript gives, and a clear error or a null-safe value where JavaScript throws', () => {
  let compared = 0;
  fc.assert(
    fc.property(expression, (source) => {
      const evaluate = () => compileExpression(source, bindings)({});
      let expected: unknown;
      try {
        expected = runInThisContext(`({ n, s, list, o }) => ${source}`)(data);
      } catch {
        try {
          evaluate();
        } catch (error) {
          expect(error.code).toMatch(/^EXPRESSION_|^INVALID_EXPRESSION$/);
        }
        return;
      }
      compared++;
      expect(evaluate()).toEqual(expected);
    }),
    { seed: 3, numRuns: 10_000 },
  );
  expect(compared).toBeGreaterThan(4000);
});
