import { describe, expect, it } from 'vitest';
import { compileExpression, isReservedWord, RESOURCE_NAME, splitEquality } from './index';

const bindings = {
  path: ([name]) => ({ read: (data) => data[name], length: 1 }),
  variable: (name) => () => `<${name}>`,
  credential: () => () => 'secret',
};
const run = (source, data = {}) => compileExpression(source, bindings)(data);
const failure = (code, text = '') => expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('names', () => {
  it('asks for the longest static path of each free name, at compile time', () => {
    const paths = [];
    const path = (segments) => {
      paths.push(segments.join('/'));
      return { read: () => 0, length: 1 };
    };
    compileExpression("a.b[0]['c'].d + (e?.f).map(a => a.z + g[h.i].j) + Math.PI", { ...bindings, path });
    expect(paths).toEqual(['a/b/0/c/d', 'e/f', 'g', 'h/i']);
  });

  it('walks the segments that the binding does not cover', () => {
    const path = () => ({ read: () => ({ c: { d: 7 } }), length: 2 });
    expect(compileExpression('a.b.c.d', { ...bindings, path })({})).toBe(7);
  });

  it.each(['no.such[0].path', 'no.trim()', 'no.map(x => x).length', 'nil[no]', 'nil.x'])(
    '%s is undefined',
    (source) => {
      expect(run(source, { nil: null })).toBeUndefined();
    },
  );

  it.each(['o.constructor', 'o.__proto__', '[].map', '""["constr" + "uctor"]'])('%s is not readable', (source) => {
    expect(run(source, { o: {} })).toBeUndefined();
  });

  it.each([
    '{ __proto__: { a: 1 } }',
    '{ ...JSON.parse(\'{"__proto__":{"a":1}}\') }',
    'Object.fromEntries([["__proto__", { a: 1 }]])',
  ])('%s makes an own field', (source) => {
    expect(JSON.stringify(run(source))).toBe('{"__proto__":{"a":1}}');
  });

  it('reads a variable as a value, except inside quotes', () => {
    expect(run('[${variable.A}.length, `x${variable.B}`, "${variable.C}"]')).toEqual([3, 'x<B>', '${variable.C}']);
  });

  it('knows which names it owns', () => {
    for (const name of ['Math', 'JSON', 'undefined', 'true', 'new', 'in']) expect(isReservedWord(name)).toBe(true);
    for (const name of ['draft', 'name', 'string']) expect(isReservedWord(name)).toBe(false);
    expect(['API_KEY2', 'a-b', ''].map((name) => RESOURCE_NAME.test(name))).toEqual([true, false, false]);
  });
});

describe('bare expressions', () => {
  it('accepts braces and comments around the whole', () => {
    expect(run(' {{ (1 + 1) /* two */ }} ')).toBe(2);
  });

  it('never changes a list that it sorts or reverses', () => {
    const list = Object.freeze([2, 3, 1]);
    expect(run('[list.sort(), list.sort((a, b) => b - a), list.reverse()].join(" ")', { list })).toBe(
      '1,2,3 3,2,1 1,3,2',
    );
  });

  it('splits only a top-level equality', () => {
    expect(splitEquality('{{ (a + 1) === "x" }}')).toEqual({ left: '(a + 1)', operator: '===', right: '"x"' });
    for (const source of ['a != b', 'a == b && c', 'a ==', '']) expect(splitEquality(source)).toBeUndefined();
  });
});

describe('errors', () => {
  it.each([
    ['a +\n  * b', 'line 2, column 3'],
    ['a = 1', 'write =='],
    ['a b', 'column 3'],
    ['/a/.test(a)', 'regular expressions'],
    ['a.split(/,/)', 'regular expressions'],
    ['Date.now()', 'no Date'],
    ['Math.random()', 'Math.random()'],
    ['a.localeCompare(b)', 'localeCompare()'],
    ['a[b]()', 'listed functions'],
    ['[x => x]', 'callback'],
    ['Math.max', 'Call it'],
    ['a.map(x => { return x })', 'callback'],
    ['${credential.KEY}.slice(1)', 'credential'],
    [`${'['.repeat(101)}${']'.repeat(101)}`, 'levels deep'],
    ['('.repeat(9000), 'column'],
    [`"${'x'.repeat(10_000)}"`, 'characters long'],
  ])('refuses bad source %# when compiling', (source, text) => {
    expect(() => compileExpression(source, bindings)).toThrow(failure('INVALID_EXPRESSION', text));
  });

  it.each([
    ['({ toString: 1 }) + ""', 'toString'],
    ['(5).trim()', 'a number'],
    ['"a".map(x => x)', 'text'],
    ['JSON.parse("{")', 'not JSON'],
    ['[...5]', 'Expected a list'],
    ['(1).toFixed(101)', '0 to 100'],
  ])('explains why %s fails', (source, text) => {
    expect(() => run(source)).toThrow(failure('EXPRESSION_FAILED', text));
  });
});

describe('work', () => {
  const rows = Array.from({ length: 100_000 }, (_, id) => ({ id, name: `n${(id * 7919) % 100_003}`, n: Math.sin(id) }));
  const data = { rows, ids: rows.map((row) => row.id), text: 'a'.repeat(1_000_000) };
  const shared = 'ids.slice(0, 60).reduce(a => [a, a], [1])';

  it.each([
    'rows.filter(r => r.id >= 0).map(r => ({ id: r.id, n: r.n * 2 })).sort((a, b) => a.n - b.n)',
    'rows.sort((a, b) => a.name < b.name ? -1 : a.name > b.name ? 1 : 0)',
    'rows.map(r => r.name).sort()',
    'rows.reduce((all, r) => all + r.name + ",", "").slice(0, -1).split(",")',
    'Object.keys(Object.fromEntries(rows.map(r => [r.name, r])))',
    'JSON.parse(JSON.stringify(rows.map(r => r.name)))',
  ])('handles 100,000 items in %s', (source) => {
    expect(run(source, data)).toHaveLength(100_000);
  });

  it.each([
    'ids.map(a => ids.map(b => a + b))',
    'ids.map(a => ids.some(b => false))',
    'ids.map(a => ids.map(b => ({ a, b })))',
    'ids.map(a => ids.map(b => [a]))',
    'ids.map(a => ids.map(String))',
    'ids.map(a => rows.map(r => "" + r.n))',
    'ids.filter(a => ids.includes(-a))',
    'ids.map(a => ids.slice())',
    'ids.map(a => ids.sort())',
    'ids.map(a => ids.join())',
    'ids.map(a => Object.entries(ids))',
    'ids.map(a => JSON.stringify(rows))',
    'ids.reduce(a => a + a, "x")',
    'ids.reduce(a => [...a, ...a], [1])',
    'ids.reduce(a => a.concat(a), [1])',
    'ids.reduce((all, id) => ({ ...all, ["k" + id]: 1 }), {})',
    'ids.reduce(a => [a], []) + ""',
    'ids.map(a => (text + a)[0])',
    'ids.map(a => text.toUpperCase())',
    'ids.map(a => text.includes("ab"))',
    'ids.map(a => text.split(""))',
    'ids.map(a => encodeURIComponent(text))',
    'ids.map(a => JSON.parse("[" + "[],".repeat(10000) + "1]"))',
    'text.repeat(1000)',
    '"".padStart(1e9)',
    'ids.join(text)',
    'text.replaceAll("a", "$`")',
    'text.includes("a".repeat(50000) + "b" + "a".repeat(50000))',
    'text.lastIndexOf("a".repeat(50000) + "b")',
    'Array.from({ length: 1e9 })',
    `${shared} + ""`,
    `${shared}.flat(Infinity)`,
    `JSON.stringify(${shared})`,
  ])('refuses the runaway %s', (source) => {
    expect(() => run(source, data)).toThrow(failure('EXPRESSION_TOO_COSTLY'));
  });

  it('gives each evaluation its own fuel', () => {
    const evaluate = compileExpression('ids.map(a => text.repeat(a == 0 ? 30 : 0)).length', bindings);
    for (let pass = 0; pass < 10; pass++) expect(evaluate({ ...data, ids: [0] })).toBe(1);
  });
});
