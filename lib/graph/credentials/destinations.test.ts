import { expect, it } from 'vitest';
import { hostsOf } from './destinations';

const KEY = '${credential.KEY}';

it.each([
  [{ provider: 'openai', apiKey: KEY }, ['api.openai.com']],
  [{ url: 'http://shop.test:81/orders/{{ id }}', body: { url: 'https://other.test', key: KEY } }, ['shop.test:81']],
  [{ provider: 'openai', models: ['small', { provider: 'anthropic', apiKey: KEY }] }, ['api.anthropic.com']],
  [
    { tools: [{ url: 'https://mcp.test', bearer: KEY }, { config: { provider: 'tavily', apiKey: KEY } }] },
    ['mcp.test', 'api.tavily.com'],
  ],
  [{ url: 'https://shop.test{{ rest }}', headers: { key: KEY } }, undefined],
  [{ url: 'https://${variable.HOST}/', headers: { key: KEY } }, undefined],
])('tells where %j sends its key', (config, hosts) => {
  expect(hostsOf('KEY', { nodes: [{ config }] })).toEqual(hosts);
});
