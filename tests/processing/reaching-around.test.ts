import { expect, test } from 'vitest';
import { flow, node, set } from '../support/flows';
import { check } from '../support/simulation';

const bypasses = (nodes, edges) =>
  check(flow(nodes, edges))
    .problems.filter(({ code }) => code === 'GUARDRAIL_BYPASSED')
    .map((problem) => problem.node);

test('code that is fed the raw text beside a guardrail reaches around it', () => {
  const nodes = [node('guard', 'guardrail'), node('use', 'code', { code: 'return $json;' })];
  expect(bypasses(nodes, 'begin>guard begin>use guard.pass>use')).toEqual(['use']);
  expect(bypasses(nodes, 'begin>guard guard.pass>use')).toEqual([]);
});

test.each([
  ['code', { code: 'return $json;' }, 'out', 'text', ['use']],
  ['output-parser', {}, 'out', 'value', ['use']],
  ['ai-eval', { exact: 'x' }, 'pass', 'text', ['use']],
  ['ai-classify', { labels: [{ name: 'a' }] }, 'a', 'text', ['use']],
  ['ai-classify', { labels: [{ name: 'a' }] }, 'a', 'category', []],
  ['ai-prompt', { prompt: '{{ begin.message }}' }, 'out', 'reply', []],
])('the input is followed through %s with %j, by port %s and field %s', (type, config, port, name, blocked) => {
  const nodes = [
    node('via', type, config),
    node('guard', 'guardrail', { text: `{{ $json.${name} }}` }),
    set('use', '{{ begin.text }}'),
  ];
  expect(bypasses(nodes, `begin>via via.${port}>guard guard.pass>use`)).toEqual(blocked);
});
