import { expect, test } from 'vitest';
import { compileTemplate } from '@/lib/expression';
import { readSettings } from '@/lib/platform/settings';
import { line, withModel } from '../support/flows';
import { check } from '../support/simulation';
import { blocks } from './manual';

const examples = (page) => blocks(`docs/${page}.md`, 'json').map((text) => JSON.parse(text));

test('the examples of a workflow and of nodes pass their checks', () => {
  const [agent, model] = examples('agents');
  const files = [
    ...examples('reference/workflow-file'),
    withModel(agent, model.config),
    withModel(examples('knowledge')[0], { model: 'nomic-embed-text' }),
    line(examples('reference/connectors')),
  ];
  expect(files.map((file) => check(file).problems)).toEqual([[], [], [], []]);
});

test('the examples of expressions give what they seem to', () => {
  const bindings = { path: ([name]) => ({ read: (data) => data[name], length: 1 }) };
  const body = [
    { id: 1, total: 50 },
    { id: 2, total: 150, note: 'Rush' },
  ];
  const texts = blocks('docs/expressions.md', 'text')[0].trim().split('\n');
  const filled = texts.map((text) => compileTemplate(text, bindings, 'text')({ $json: {}, orders: { body } }));
  expect(filled).toEqual(['Hello there', [{ id: 2, total: 150 }]]);
});

test('the example of an MCP command is a valid setting', () => {
  const [commands] = examples('reference/settings');
  expect(readSettings({ MILLRACE_MCP_COMMANDS: JSON.stringify(commands) }).mcpCommands).toMatchObject(commands);
});
