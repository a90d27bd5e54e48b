import { describe, expect, test } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { flow, line, node, set } from '@/tests/support/flows';
import { simulate } from '@/tests/support/simulation';

const when = (id, expression, rest) => node(id, 'condition', { when: expression }, rest);
const say = (id, text, rest) => node(id, 'message', { text }, rest);
const each = (id, items, config, rest) => node(id, 'for-each', { items, ...config }, rest);
const inEach = { parent: 'each' };
const outputOf = (file, input) => {
  const run = simulate(file, input);
  expect(run.error).toBeUndefined();
  return run.output;
};

describe('graph rules', () => {
  test('$json is the value on the first live edge in file order, whichever finished first', () => {
    const file = flow([set('a', 'A'), set('b', 'B'), set('join', '{{ $json }}')], 'begin>a begin>b b>join a>join');
    expect(outputOf(file)).toBe('B');
  });

  test('a skipped branch kills its own edges, and its nodes read as undefined', () => {
    const nodes = [when('c', 'false'), set('a', 1), set('b', 2), set('join', '{{ [a ?? "no a", b ?? "no b"] }}')];
    expect(outputOf(flow(nodes, 'begin>c c.true>a a>b b>join c.false>join'))).toEqual(['no a', 'no b']);
  });

  test('several ends give an object keyed by id', () => {
    expect(outputOf(flow([set('a', 1), set('b', 2)], 'begin>a begin>b'))).toEqual({ a: 1, b: 2 });
  });

  test('messages come ancestors first, otherwise in file order, and pass by pass in a loop', () => {
    const nodes = [
      say('late', 'late'),
      say('side', 'side'),
      say('early', 'early'),
      each('each', [1, 2]),
      say('item', 'item {{ loop.item }}', inEach),
    ];
    expect(outputOf(flow(nodes, 'begin>early early>late begin>side begin>each'))).toEqual({
      text: 'side\n\nearly\n\nlate\n\nitem 1\n\nitem 2',
    });
  });

  test('an Output node outranks messages, and ends the run from inside a loop', () => {
    const nodes = [
      say('m', 'hi'),
      each('each', [1, 2, 3]),
      when('c', 'loop.item == 2', inEach),
      node('out', 'output', { value: '{{ loop.item }}' }, inEach),
    ];
    const run = simulate(flow(nodes, 'begin>m m>each c.true>out'));
    expect(run.output).toBe(2);
    expect(run.performed).not.toContain('each[2]/c');
  });

  test('a loop sees its ancestors, and an inner loop the outer pass', () => {
    const nodes = [
      set('base', 10),
      each('each', [1, 2]),
      set('row', '{{ loop.item }}', inEach),
      each('inner', [3], {}, inEach),
      set('sum', '{{ base + row + loop.item + loop.index }}', { parent: 'inner' }),
    ];
    expect(outputOf(flow(nodes, 'begin>base base>each row>inner'))).toEqual({
      items: [{ items: [14] }, { items: [15] }],
    });
  });

  test('saveAs names the main value of the nearest node that ran, or else the Start variable', () => {
    const nodes = [
      when('c', '$json.go'),
      say('a', 'changed', { saveAs: 'word' }),
      node('out', 'output', { value: '{{ word }}' }),
    ];
    const file = flow(nodes, 'begin>c c.true>a a>out c.false>out', { variables: [{ name: 'word', default: 'first' }] });
    expect([outputOf(file, { go: true }), outputOf(file, { go: false })]).toEqual(['changed', 'first']);
  });

  test.each([
    ['by-node', { a: { x: 1, y: 1 }, b: { y: 2 } }],
    ['fields', { x: 1, y: 2 }],
    ['list', [{ x: 1, y: 1 }, { y: 2 }]],
  ])('Merge joins the live branches (%s)', (mode, expected) => {
    const nodes = [set('a', { x: 1, y: 1 }), set('b', { y: 2 }), when('c', 'false'), node('m', 'merge', { mode })];
    expect(outputOf(flow(nodes, 'begin>a begin>b begin>c a>m b>m c.true>m'))).toEqual({ c: {}, m: expected });
  });

  test('a value is what it would be after a restart', () => {
    expect(outputOf(line([set('a', '{{ [0 / 0, $json.none, { k: $json.none }] }}')]))).toEqual([null, null, {}]);
  });

  test('a stand-in on a branching node leaves by its last port', () => {
    const nodes = [
      when('c', 'JSON.parse("{")', { onError: { then: 'stand-in', standIn: 'spare' } }),
      set('no', '{{ $json }}'),
    ];
    expect(outputOf(flow(nodes, 'begin>c c.false>no'))).toBe('spare');
  });
});

describe('retry cycles', () => {
  const counting = (goal, edges, more = []) =>
    flow(
      [set('count', '{{ (enough ?? 0) + 1 }}'), when('enough', `$json >= ${goal}`), ...more],
      `begin>count count>enough enough.false>count*3 ${edges}`,
    );

  test('each pass reads the last, and has an address of its own', () => {
    const run = simulate(counting(3, ''));
    expect(run.output).toBe(3);
    expect(run.performed.slice(1)).toEqual(['count', 'enough', 'count~2', 'enough~2', 'count~3', 'enough~3']);
  });

  test('when the passes are used up, the other edges of that port go live', () => {
    expect(outputOf(counting(9, 'enough.false>giveUp', [set('giveUp', 'after {{ count }}')]))).toBe('after 3');
  });

  test('with no such edge the step fails', () => {
    expect(simulate(counting(9, '')).error).toMatchObject({ code: 'RETRY_LIMIT', node: 'enough' });
  });

  test('a node outside the cycle runs once, with the final value', () => {
    const run = simulate(counting(2, 'count>log', [set('log', '{{ $json }}')]));
    expect(run.output).toEqual({ enough: 2, log: 2 });
    expect(run.performed.filter((address) => address.startsWith('log'))).toEqual(['log']);
  });
});

describe('limits', () => {
  test('a loop over too many items fails, and runs none', () => {
    const run = simulate(
      flow([each('each', '{{ $json }}'), set('a', 1, inEach)], 'begin>each'),
      Array(LIMITS.loopItems + 1).fill(0),
    );
    expect([run.error.code, run.error.node, run.performed]).toEqual(['TOO_MANY_ITEMS', 'each', ['begin', 'each']]);
  });

  test('a value that doubles at each step is stopped', () => {
    const doubling = Array.from({ length: 60 }, (_, n) => set(`s${n}`, ['{{ $json }}', '{{ $json }}']));
    expect(simulate(line(doubling), 'x'.repeat(100_000)).error.code).toBe('VALUE_TOO_LARGE');
  });

  test('a value that nests deeper at each step is stopped', () => {
    const nesting = Array.from({ length: 120 }, (_, n) => set(`s${n}`, { in: '{{ $json }}' }));
    expect(simulate(line(nesting)).error.code).toBe('NESTING_TOO_DEEP');
  });

  test('no error policy lets a run open steps without bound', () => {
    const wide = (id, parent) =>
      each(id, Array(100).fill(0), { concurrency: 100, onItemError: 'continue' }, { parent });
    const run = simulate(flow([wide('a'), wide('b', 'a'), wide('c', 'b'), set('d', 1, { parent: 'c' })], 'begin>a'));
    expect(run.error.code).toBe('RUN_TOO_LARGE');
  });
});

test('a value that many steps pass along is stored once', () => {
  const text = 'mill '.repeat(20_000);
  const passing = Array.from({ length: 20 }, (_, n) =>
    n % 2 ? when(`s${n}`, 'true') : set(`s${n}`, { text: '{{ $json.text }}', n }),
  );
  const edges = passing.map(({ id }, n) => `${n === 0 ? 'begin' : `s${n - 1}${n % 2 ? '' : '.true'}`}>${id}`).join(' ');
  const { segments, output } = simulate(flow(passing, edges), { text });
  expect(output).toEqual({ text, n: 18 });
  expect(segments.join('').length).toBeLessThan(text.length + 3000);
});
