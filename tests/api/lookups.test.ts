import { expect, it } from 'vitest';
import { oldServer } from '../mcp/servers';
import { describeOnBothDatabases } from '../support/database';
import { useApp } from './suite';

describeOnBothDatabases('what a form looks up', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  const list = (api, server) => api.request('POST', '/mcp/tools', { server });

  it.each([
    ['openai', 'gpt-4o-mini', { inputUsdPerMillion: 0.15, outputUsdPerMillion: 0.6 }],
    ['anthropic', 'claude-sonnet-4-5', { inputUsdPerMillion: 3, outputUsdPerMillion: 15 }],
    ['ollama', 'any', { inputUsdPerMillion: 0, outputUsdPerMillion: 0 }],
    ['ollama', 'big:cloud', null],
    ['openai', 'no-such-model', null],
    ['openai', 'whisper-1', null],
  ])('prices %s %s from the table, with no key and no call', async (provider, model, price) => {
    expect(await suite.api.ok('POST', '/models/price', { model: { provider, model } })).toEqual({ price });
  });

  it("lists a server's tools with the workspace's own credential, and never shows it", async () => {
    const tools = [{ name: 'echo', description: 'Takes open-sesame', inputSchema: { type: 'object' } }];
    const { url } = await oldServer({ 'tools/list': () => ({ tools }) }, 'open-sesame');
    const server = { url, bearer: '${credential.TOKEN}' };
    await suite.api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value: 'open-sesame' });
    expect((await list(suite.api, server)).body.items).toEqual([
      { ...tools[0], description: 'Takes [secret]', readOnly: false },
    ]);
    expect((await list(suite.other, server)).body.error.problems).toMatchObject([{ code: 'UNKNOWN_RESOURCE' }]);

    await suite.api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value: 'a-stale-token' });
    const refused = await list(suite.api, server);
    expect(refused.body.error.code).toBe('CHECKS_FAILED');
    expect(JSON.stringify(refused.body)).not.toContain('a-stale-token');
  });

  it('refuses a server with no address, and a command that the operator has not allowed', async () => {
    expect((await list(suite.api, {})).body.error.message).toContain('Server URL');
    expect((await list(suite.api, { command: 'true' })).body.error.message).toContain('MILLRACE_MCP_COMMANDS');
  });
});
