import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { line, node, set } from '@/tests/support/flows';
import { renameNode } from './names';

it("renames a node in the config of an agent's tool, but not in code", () => {
  const toolsReading = (id) => [
    {
      type: 'node',
      name: 'get',
      nodeType: 'http',
      config: { url: `{{ ${id}.url }}` },
      fixed: { key: `{{ ${id}.key }}` },
    },
    { type: 'mcp', url: `{{ ${id}.url }}`, only: ['{{ shop.url }}'], fixed: { key: `{{ ${id}.key }}` } },
    { type: 'mcp', command: 'serve', args: [`{{ ${id}.path }}`], env: { KEY: `{{ ${id}.key }}` } },
    { type: 'node', name: 'run', nodeType: 'code', config: { code: 'return "{{ shop.url }}";' } },
  ];
  const file = line([set('shop', {}), node('agent', 'ai-agent', { tools: toolsReading('shop') })]);
  expect(renameNode(file, 'shop', 'store', catalogue).nodes[2].config.tools).toEqual(toolsReading('store'));
});
