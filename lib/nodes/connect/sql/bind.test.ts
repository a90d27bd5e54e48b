import { expect, it } from 'vitest';
import { Pieces } from '@/lib/expression';
import { exactNumber } from '@/lib/platform/sql-servers/values';
import { bind } from './bind';

/** Each @ is the value "x". */
function bound(engine, statement) {
  const texts = statement.split('@');
  return bind(engine, new Pieces(texts, Array(texts.length - 1).fill('x')));
}

it.each([
  ['postgresql', 'a /* b /* c */ @ */ = @', 'a   = $1', ['x']],
  ['postgresql', 'a$b$ = @ AND c$b$ = @', 'a$b$ = $1 AND c$b$ = $2', ['x', 'x']],
  ['postgresql', String.raw`E'\'' || $q$'$q$ || '\' || @`, String.raw`E'\'' || $q$'$q$ || '\' || $1`, ['x']],
  ['postgresql', "'''@''' || ''", "$1 || ''", ["'x'"]],
  ['postgresql', "now() - INTERVAL '@ days'", 'now() - CAST($1 AS INTERVAL)', ['x days']],
  ['mysql', "INTERVAL '@' DAY, date '@' # it's @\n, 1--@", 'INTERVAL ? DAY, CAST(? AS date)  , 1--?', ['x', 'x', 'x']],
])('on %s binds %j', (engine, statement, text, values) => {
  expect(bound(engine, statement)).toEqual({ text, values });
});

it('refuses a value in a text that never closes', () => {
  for (const open of ["'@", "'@''"]) expect(() => bound('postgresql', `a = ${open}`)).toThrow(/never closes/);
});

// Read more than once, any of these would outlast the test.
it.each(['/* ', "e'\\'", "\\'", 'a'])('reads a statement of 500,000 %j', (part) => {
  const statement = part.repeat(500_000);
  for (const engine of ['postgresql', 'mysql']) expect(bound(engine, statement).text === statement).toBe(true);
});

it('keeps as text a decimal that is too small for a double', () => {
  const tiny = `0.${'0'.repeat(400_000)}1`;
  expect([exactNumber(tiny) === tiny, exactNumber('0.00'), exactNumber('-100.500')]).toEqual([true, 0, -100.5]);
});
