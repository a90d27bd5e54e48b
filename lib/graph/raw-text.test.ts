import { expect, test } from 'vitest';
import { flow, get, node, set } from '@/tests/support/flows';
import { check } from '@/tests/support/simulation';

const guard = (text, config) => node('guard', 'guardrail', { text, ...config });
const bypasses = (nodes, edges) =>
  check(flow(nodes, edges, { variables: [{ name: 'message' }] }))
    .problems.filter(({ code }) => code === 'GUARDRAIL_BYPASSED')
    .map((problem) => problem.node);
const after = (template, rest) =>
  bypasses([guard('{{ $json.message }}'), set('use', template, rest)], 'begin>guard guard.pass>use');

test.each([
  '{{ begin.message }}',
  '{{ begin.text }}',
  '{{ begin }}',
  '{{ message }}',
  '{{ state.message }}',
  '{{ state.node_outputs }}',
  '{{ begin["mess" + "age"] }}',
])('%s reaches around the guardrail', (template) => expect(after(template)).toEqual(['use']));

test.each(['{{ guard.text }}', '{{ $json.text }}', '{{ begin.orderId }}', '{{ state.user_context.tier }}'])(
  '%s does not',
  (template) => expect(after(template)).toEqual([]),
);

test('the author can mark it as intended', () => {
  expect(after('{{ begin.message }}', { readsRawText: true })).toEqual([]);
});

test('the text is followed back through nodes that copy it, and forward along a side branch', () => {
  const copied = [
    set('copy', { body: '{{ message }}' }),
    node('c', 'condition', { when: 'true' }),
    guard('{{ $json.body }}'),
    set('use', '{{ begin.message }}'),
  ];
  expect(bypasses(copied, 'begin>copy copy>c c.true>guard guard.pass>use')).toEqual(['use']);
  const aside = [guard('{{ message }}'), set('side', { again: '{{ message }}' }), node('join', 'merge')];
  expect(bypasses(aside, 'begin>guard begin>side guard.pass>join side>join')).toEqual(['join']);
  expect(bypasses([guard('{{ message }}'), set('use', '{{ $json }}')], 'begin>guard begin>use guard.pass>use')).toEqual(
    ['use'],
  );
});

test("a loop's item is the raw text too", () => {
  const inEach = { parent: 'each' };
  const nodes = [
    node('each', 'for-each', { items: '{{ $json.texts }}' }),
    { ...guard('{{ loop.item }}'), ...inEach },
    set('use', '{{ loop.item }}', inEach),
    set('fine', '{{ loop.index }}', inEach),
  ];
  expect(bypasses(nodes, 'begin>each guard.pass>use guard.pass>fine')).toEqual(['use']);
});

test("an agent's tool that reads it is found, and a guard on a service's answer leaves the question free", () => {
  const tools = [{ type: 'node', name: 't', nodeType: 'set', config: { values: '{{ begin.message }}' } }];
  expect(
    bypasses(
      [guard('{{ message }}'), node('agent', 'ai-agent', { message: '{{ guard.text }}', tools })],
      'begin>guard guard.pass>agent',
    ),
  ).toEqual(['agent']);
  const nodes = [
    get('call', { url: 'https://example.com/?q={{ message }}' }),
    guard('{{ call.text }}'),
    set('use', '{{ message }}'),
  ];
  expect(bypasses(nodes, 'begin>call call>guard guard.pass>use')).toEqual([]);
});
