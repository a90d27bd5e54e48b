import fc from 'fast-check';
import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { flow, node } from '@/tests/support/flows';
import { fuzz, jsonWith } from '@/tests/support/fuzz';
import { compile, sampleOf } from './compile';
import { withDefaults } from './fields';
import { workflowFile } from './workflow';

const TEXTS = [
  'a',
  'true',
  '5',
  '{{ $json.a }}',
  '{{ a.text }}',
  '{{ loop.item }}',
  '{{',
  '${variable.V}',
  '${credential.C}',
];
const TOOL_KEYS = ['type', 'name', 'nodeType', 'config', 'code', 'workflow', 'url', 'parameters', 'fixed'];
const json = jsonWith(TEXTS, TOOL_KEYS, 2);

/** A value of roughly the field's shape, or of any other. */
function valueFor({ choices, fields, editor }) {
  const parts = fields && configFor(fields);
  const tool = fc.record(
    {
      ...Object.fromEntries(TOOL_KEYS.map((key) => [key, json])),
      type: fc.constantFrom('node', 'mcp', 'function'),
      name: fc.constant('t'),
    },
    { requiredKeys: ['type', 'name'] },
  );
  const shaped = [
    choices && fc.constantFrom(...choices),
    parts && (editor === 'rows' ? fc.array(parts, { maxLength: 2 }) : parts),
    editor === 'tools' && fc.array(tool, { maxLength: 2 }),
  ];
  return fc.oneof(json, ...shaped.filter(Boolean));
}

const configFor = (fields) =>
  fc.record(Object.fromEntries(fields.map((entry) => [entry.name, valueFor(entry)])), { requiredKeys: [] });

function expectVerdict(written) {
  const file = workflowFile.parse(JSON.parse(JSON.stringify(written)));
  const before = JSON.stringify(file);
  const { graph, problems, entries } = compile(file, catalogue);
  expect(graph === undefined).toBe(problems.some(({ blocking }) => blocking));
  for (const { node, message } of problems) {
    expect(message).not.toContain('[object Object]');
    if (node) expect(file.nodes.map(({ id }) => id)).toContain(node);
  }
  for (const entry of entries) sampleOf(entry);
  expect(JSON.stringify(workflowFile.parse(file))).toBe(before);
}

it.each([...catalogue.values()])('judges any config of $type, and can draw its card', (definition) => {
  fuzz(
    30,
    fc.property(configFor(definition.fields), (config) => {
      expectVerdict(flow([node('a', definition.type, config), node('b', 'set', { values: 1 })], 'begin>a a>b'));
      definition.essentials?.(withDefaults(definition.fields, config));
    }),
  );
});

it('judges any wiring of any nodes', () => {
  const id = fc.constantFrom('begin', 'a', 'b', 'c', 'd', 'constructor', '__proto__');
  const reads = id.map((name) => `{{ [${name}, $json, state.x, loop.item] }}`);
  const kind = fc.oneof(
    fc.record({ type: fc.constant('set'), config: fc.record({ values: reads }) }),
    fc.record({ type: fc.constant('for-each'), config: fc.record({ items: reads }) }),
    fc.record({ type: fc.constantFrom('guardrail', 'message', 'ai-prompt', 'ai-model', 'merge', 'output', 'start') }),
    fc.constant({ type: 'condition', config: { when: '$json' } }),
  );
  const place = fc.record(
    { id, parent: id, saveAs: id, onError: fc.constant({ then: 'route' }) },
    { requiredKeys: ['id'] },
  );
  const edge = fc.record(
    {
      from: id,
      to: id,
      port: fc.constantFrom('true', 'pass', 'error'),
      slot: fc.constant('model'),
      retry: fc.constant({ maxPasses: 2 }),
    },
    { requiredKeys: ['from', 'to'] },
  );
  const nodes = fc.array(fc.tuple(kind, place).map(([one, other]) => ({ ...one, ...other })));
  fuzz(
    500,
    fc.property(nodes, fc.array(edge, { maxLength: 20, size: 'max' }), (some, edges) =>
      expectVerdict({ ...flow(some, ''), edges }),
    ),
  );
});
