import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { ask, flow, get, line, node, set, withModel } from '@/tests/support/flows';
import { check } from '@/tests/support/simulation';
import { acceptInput } from './inputs';

const found = (file) =>
  check(file).problems.map(({ code, node, blocking }) => `${code} ${node}${blocking ? '' : ' (warning)'}`);
const when = (id) => node(id, 'condition', { when: 'true' });
const each = (id, rest) => node(id, 'for-each', { items: [] }, rest);
const service = { url: 'https://example.com/' };
const model = node('llm', 'ai-model', { model: 'm' });
const fan = ['b', 'c', 'd', 'e', 'f'];

test.each([
  ['an unknown type', line([node('a', 'teleport')]), ['UNKNOWN_NODE_TYPE a']],
  ['no Start', { ...line([]), nodes: [set('a', 1)] }, ['NO_START undefined']],
  ['a second Start', flow([node('again', 'start')], ''), ['SECOND_START again']],
  ['one id twice', flow([set('a', 1), set('a', 2)], 'begin>a'), ['DUPLICATE_ID a']],
  ['a reserved id', line([set('loop', 1)]), ['RESERVED_NAME loop']],
  ['a cycle', flow([set('a', 1), set('b', 1)], 'begin>a a>b b>a'), ['CYCLE a']],
  ['a retry edge that leads forward', flow([set('a', 1), set('b', 1)], 'begin>a begin>b a>b*2'), ['INVALID_RETRY a']],
  [
    'cycles that overlap in part',
    flow([set('a', 1), when('b'), when('c')], 'begin>a a>b b.true>c b.false>a*2 c.false>b*2'),
    ['INVALID_RETRY c'],
  ],
  [
    'cycles that wait for each other',
    flow([set('a', 1), when('b'), set('c', 1), when('d')], 'begin>a begin>c a>b c>d a>d c>b b.false>a*2 d.false>c*2'),
    ['INVALID_RETRY b'],
  ],
  ['an edge to nowhere', flow([], 'begin>ghost'), ['INVALID_EDGE begin']],
  ['a port that is not there', flow([when('a'), set('b', 1)], 'begin>a begin>b a>b'), ['UNKNOWN_PORT a']],
  [
    'an error edge without the policy',
    flow([set('a', 1), set('b', 1)], 'begin>a begin>b a.error>b'),
    ['UNKNOWN_PORT a'],
  ],
  [
    'a fifth error edge',
    flow(
      [set('a', 1, { onError: { then: 'route' } }), ...fan.map((id) => set(id, 1))],
      `begin>a begin>f ${fan.map((id) => `a.error>${id}`).join(' ')}`,
    ),
    ['INVALID_EDGE a'],
  ],
  [
    'an edge across a loop',
    flow([each('each'), set('a', 1, { parent: 'each' })], 'begin>each begin>a'),
    ['CROSSES_LOOP begin'],
  ],
  ['an empty loop', line([each('each')]), ['EMPTY_LOOP each']],
  ['a parent that is no loop', line([set('a', 1), set('b', 1, { parent: 'a' })]), ['INVALID_PARENT b']],
  ['a loop inside itself', line([each('each', { parent: 'each' })]), ['NESTING_TOO_DEEP each', 'EMPTY_LOOP each']],
  [
    'a carrier wired as a step',
    flow([model, set('a', 1)], 'begin>a llm>a'),
    ['INVALID_EDGE llm', 'UNCONNECTED llm (warning)'],
  ],
  [
    'a step after a direct output',
    line([node('b', 'http', { ...service, directOutput: true }), set('c', 1)]),
    ['UNCONNECTED b (warning)'],
  ],
  [
    'code that only defines a function',
    line([node('a', 'code', { code: 'function run() { return 1; }' })]),
    ['INVALID_CODE a (warning)'],
  ],
  ['code that is only an arrow', line([node('a', 'code', { code: '(args) => args.n' })]), ['INVALID_CODE a (warning)']],
  [
    'an error port that leads nowhere',
    line([set('a', 1, { onError: { then: 'route' } })]),
    ['UNCONNECTED a (warning)'],
  ],
  ['a misspelt parameter', line([ask('a', { timeout: 5 })]), ['UNKNOWN_PARAMETER a']],
  ['a parameter of the wrong kind', line([ask('a', { timeoutSeconds: 'soon' })]), ['INVALID_PARAMETER a']],
  ['a broken expression', line([set('a', '{{ 1 + }}')]), ['INVALID_EXPRESSION a']],
  ['loop outside a loop', line([set('a', '{{ loop.item }}')]), ['UNKNOWN_REFERENCE a']],
  [
    'a reference to a parallel branch',
    flow([set('a', 1), set('b', '{{ a }}')], 'begin>a begin>b'),
    ['UNKNOWN_REFERENCE b'],
  ],
  [
    'a field that a node never gives',
    line([get('a', service), set('b', '{{ a.bdoy }}')]),
    ['UNKNOWN_FIELD b (warning)'],
  ],
  [
    'a credential in a prompt',
    withModel(node('p', 'ai-prompt', { prompt: '${credential.KEY}' }), { model: 'm' }),
    ['SECRET_NOT_ALLOWED p'],
  ],
  [
    'a default of the wrong type',
    line([], { variables: [{ name: 'n', type: 'number', default: 'many' }] }),
    ['INVALID_PARAMETER begin'],
  ],
])('%s is found, and pinned to its node', (_, file, expected) => {
  expect(found(file)).toEqual(expected);
});

test.each([
  ['variable.TONE', '${variable.TONE}'],
  ['$vars.TONE', '${variable.TONE}'],
  ['credential.KEY', '${credential.KEY}, outside'],
])('{{ %s }} is answered with the form that works', (path, form) => {
  expect(check(line([set('a', `{{ ${path} }}`)])).problems[0].message).toContain(form);
});

test('an unknown name is answered with the nearest node, and with $json only where that would help', () => {
  const said = (path) => check(line([set('a', 1), set('b', `{{ ${path} }}`)])).problems[0].message;
  expect(said('page')).toContain('(such as a), a Start variable, or $json.page.');
  expect(said('state.node_outputs.page')).toMatch(/\(such as a\)\.$/);
});

test('a template stands in for a value of any kind until the run', () => {
  expect(found(line([ask('a', { timeoutSeconds: '{{ $json.limit }}', fields: '{{ $json.fields }}' })]))).toEqual([]);
});

test('the largest workflow compiles, with each node reading the first', () => {
  const nodes = Array.from({ length: LIMITS.nodes - 1 }, (_, n) =>
    set(`s${n}`, n === 0 ? 1 : '{{ s0 + (state.route ?? 0) }}'),
  );
  expect(check(line(nodes)).graph.body.nodes).toHaveLength(LIMITS.nodes);
});

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test('loops that each use their item many times do not multiply the work of checking', () => {
  const items = `{{ [${many(50, () => 'loop.item')}] }}`;
  const loops = many(LIMITS.loopDepth - 1, (n) => node(`l${n + 1}`, 'for-each', { items }, { parent: `l${n}` }));
  const outer = node('l0', 'for-each', { items: '{{ $json }}' });
  expect(found(flow([outer, ...loops, set('a', items, { parent: loops.at(-1).id })], 'begin>l0'))).toEqual([]);
});

test.each([
  ['references', line(many(999, (n) => set(`s${n}`, `{{ [${many(50, (m) => `state.a${m}`)}] }}`)))],
  [
    'problems',
    line([
      set(
        'a',
        many(30_000, (n) => `{{ a${n} }}`),
      ),
    ]),
  ],
])('a workflow with too many %s to check is refused', (_, file) => {
  expect(found(file).at(-1)).toBe('TOO_COMPLEX undefined');
});

test('input is checked by type, and defaults fill the gaps', () => {
  const declared = [
    { name: 'count', type: 'number', default: '5' },
    { name: 'topic', type: 'text' },
    { name: 'note', type: 'text', optional: true },
  ];
  expect(acceptInput(declared, { topic: '', extra: 1 })).toEqual({ count: 5, topic: '', extra: 1 });
  for (const [input, field] of [
    [{}, 'topic'],
    [{ topic: null }, 'topic'],
    [{ topic: 'x', count: '7' }, 'count'],
  ]) {
    expect(() => acceptInput(declared, input)).toThrow(
      expect.objectContaining({ code: 'INVALID_INPUT', details: { field } }),
    );
  }
});
