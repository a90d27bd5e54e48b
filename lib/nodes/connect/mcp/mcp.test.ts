import { expect, it } from 'vitest';
import { mcp } from './definition';

const url = 'https://mcp.example.com/mcp';

it.each([
  [{ url, tool: 't', bearer: '${credential.TOKEN}' }, []],
  [{ command: 'server', args: ['a'], operation: 'list' }, []],
  [{}, ['MISSING_PARAMETER url', 'MISSING_PARAMETER tool']],
  [{ url, command: 'server', tool: 't' }, ['INVALID_PARAMETER command']],
  [{ url, tool: 't', bearer: 'written-out' }, ['LITERAL_SECRET bearer']],
])('checks %j', (config, expected) => {
  expect(mcp.check?.(config).map(({ code, field }) => `${code} ${field}`)).toEqual(expected);
});

it('is a write, unless it lists or is said only to read', () => {
  const effect = (config: object) => mcp.effectOf?.(mcp.config.parse({ url, ...config }));
  expect([{}, { operation: 'list' }, { readOnly: true }].map(effect)).toEqual(['write', 'read', 'read']);
});
