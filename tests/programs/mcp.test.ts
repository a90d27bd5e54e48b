import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { ask, flow, line, node, post } from '../support/flows';
import { serve } from '../support/loopback';
import { scenario, service } from '../support/scenario';

const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';
const message = (text) => node('say', 'message', { text });
const textOf = ({ content }) => content[0].text;

async function connected({ server }, key, mode = 'auto') {
  const client = new Client({ name: 'tests', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }));
  onTestFinished(() => client.close());
  return {
    client,
    call: (name, args = {}) => client.callTool({ name, arguments: args }),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

describeOnSqlite('the MCP server', (fresh) => {
  test('in both versions, both inputs of a workflow arrive, and a missing one is an error', async () => {
    const { app, api } = await scenario(fresh);
    const variables = [
      { name: 'city', type: 'text', description: 'Where' },
      { name: 'days', type: 'number' },
    ];
    const id = await api.publish(line([message('{{ $json }}')], { name: 'Plan a trip', variables }));
    await api.publish(line([post('buy', await service()), ask('sure')], { name: 'Get run' }));

    for (const [mode, version] of [
      ['auto', '2026-07-28'],
      ['legacy', '2025-11-25'],
    ]) {
      const { client, call } = await connected(app, api.apiKey, mode);
      expect(client.getNegotiatedProtocolVersion()).toBe(version);
      const { tools } = await client.listTools();
      expect(tools.find(({ name }) => name === 'plan_a_trip')).toMatchObject({
        inputSchema: { properties: { city: { type: 'string', description: 'Where' } }, required: ['city', 'days'] },
        annotations: { readOnlyHint: true },
      });
      expect(tools.find(({ name }) => name === 'get_run_2').annotations.readOnlyHint).toBe(false);
      const forged = { city: 'Oslo', days: 3, user_context: { id: 'boss' } };
      expect(textOf(await call('plan_a_trip', forged))).toBe('{"city":"Oslo","days":3}');
      const missing = await call('plan_a_trip', { city: 'Oslo' });
      expect([missing.isError, textOf(missing)]).toEqual([true, '"days" is required. Give a number.']);
      await expect(call('nothing')).rejects.toMatchObject({ code: -32602 });
      expect(textOf(await call('get_run_2'))).toMatch(/^Run run_\w+ is still waiting/);
    }
    const { items } = await api.ok('GET', `/runs?workflowId=${id}`);
    expect(items.map(({ trigger }) => trigger)).toEqual(['mcp', 'mcp']);
  });

  test('a client builds, checks, tests and publishes a workflow, and the audit log has it', async () => {
    const { app, api } = await scenario(fresh);
    await api.ok('PUT', '/workspace/default-model', { model: (await fakeCompletions()).config });
    const { call } = await connected(app, api.apiKey);
    const data = async (name, args?) => {
      const result = await call(name, args);
      expect(result.isError, textOf(result)).toBeUndefined();
      return result.structuredContent;
    };
    expect(textOf(await call('list_node_types'))).toContain('\nai-prompt: ');
    expect(textOf(await call('list_node_types', { types: ['ai-prompt'] }))).toContain('cacheSeconds?:integer');
    expect(await data('list_resources')).toEqual({ credentials: [], variables: [], stores: [] });

    const { id: workflowId } = await data('create_workflow', { name: 'Greeter' });
    const edit = (change) => data('edit_workflow', { workflowId, ...change });
    const setNodes = [{ id: 'greet', type: 'ai-prompt', config: { prompt: '{{ nobody }}' } }];
    const { problems } = await edit({ setNodes, addEdges: [{ from: 'begin', to: 'greet' }] });
    expect(problems).toMatchObject([{ code: 'UNKNOWN_REFERENCE', node: 'greet' }]);
    expect((await call('publish_workflow', { workflowId })).isError).toBe(true);

    await edit({ setNodes: [{ id: 'greet', config: { prompt: '{{ $json.name }}' } }] });
    await edit({ setNodes: [{ id: 'say', type: 'output' }], addEdges: [{ from: 'greet', to: 'say' }] });
    const [, greet, , say] = (await api.ok('GET', `/workflows/${workflowId}`)).file.nodes.map(
      ({ position }) => position,
    );
    expect([say.x > greet.x, say.y]).toEqual([true, greet.y]);
    expect(await data('check_workflow', { workflowId })).toEqual({ problems: [] });
    const failed = await data('test_workflow', { workflowId });
    expect((await data('get_run', { runId: failed.id })).steps[0]).toMatchObject({ error: { code: 'MISSING_VALUE' } });
    expect(await data('test_workflow', { workflowId, input: { name: 'Ann' } })).toMatchObject({
      output: { reply: 'Hello' },
    });
    expect((await data('list_runs', { status: 'failed' })).items).toMatchObject([{ id: failed.id }]);
    expect(await data('publish_workflow', { workflowId })).toMatchObject({ version: 1 });

    const log = (await api.ok('GET', '/audit')).items.filter(({ target }) => target === workflowId);
    expect(log.map(({ action, actor }) => `${actor}: ${action}`)).toEqual(
      ['POST /workflows/{id}/publish', 'PUT /workflows/{id}', 'POST /workflows'].map((action) => `Test key: ${action}`),
    );
  });

  test('a secret in a draft is never shown, and outlasts an edit', async () => {
    const { app, api } = await scenario(fresh);
    const headers = { Authorization: 'Bearer sk-live-0123456789abcdefghij' };
    const { id } = await api.ok(
      'POST',
      '/workflows',
      line([node('get', 'http', { url: 'https://a.example', headers })]),
    );
    const { call } = await connected(app, api.apiKey);
    expect(textOf(await call('get_workflow', { workflowId: id }))).not.toContain('sk-live');
    await call('edit_workflow', { workflowId: id, setNodes: [{ id: 'get', config: { url: 'https://b.example' } }] });
    expect((await api.ok('GET', `/workflows/${id}`)).file.nodes[1].config).toEqual({
      url: 'https://b.example',
      headers,
    });
  });

  test('get_run tells the end of a run that has several pages of steps', async () => {
    const { app, api } = await scenario(fresh);
    const each = node('each', 'for-each', { items: '{{ $json.items }}', concurrency: 100 });
    const nodes = [each, node('one', 'message', { text: 'Hi' }, { parent: 'each' }), message('{{ $json.missing }}')];
    const { id } = await api.runOnce(flow(nodes, 'begin>each each>say'), { items: Array(10_000).fill(0) });
    const { structuredContent } = await (await connected(app, api.apiKey)).call('get_run', { runId: id });
    expect(structuredContent.steps).toContainEqual(expect.objectContaining({ address: 'say', status: 'failed' }));
  });

  test("a key has only its scopes' tools, in its own workspace", async () => {
    const { app, api } = await scenario(fresh);
    const workflowId = await api.publish(line([message('Hi')], { name: 'Greet' }));
    const holding = async (...scopes) => connected(app, (await api.ok('POST', '/keys', { name: 'Few', scopes })).key);
    const [runner, reader] = [await holding('run'), await holding('read')];
    expect((await runner.names()).filter((name) => /greet|workflow|run/.test(name))).toEqual(['greet']);
    expect((await reader.names()).filter((name) => /greet|^(edit|test|publish|create)_/.test(name))).toEqual([]);
    expect(textOf(await reader.call('greet'))).toContain('needs the right "run"');
    expect(textOf(await reader.call('edit_workflow', { workflowId, name: 'Mine' }))).toContain(
      'needs the right "edit"',
    );
    expect(textOf(await runner.call('get_workflow', { workflowId }))).toContain('needs the right "read"');

    const stranger = await connected(app, (await app.workspace('Other')).apiKey);
    expect(await stranger.names()).not.toContain('greet');
    expect(textOf(await stranger.call('get_workflow', { workflowId }))).toBe('No such workflow.');
    const status = async (method, headers) => (await fetch(`${app.server.url}/mcp`, { method, headers })).status;
    const authorization = `Bearer ${api.apiKey}`;
    expect(await status('POST', {})).toBe(401);
    expect(await status('GET', { authorization })).toBe(405);
    expect(await status('POST', { authorization, origin: 'https://other.example' })).toBe(403);
  });

  // The rest need prompts, resources, logging, sampling, elicitation, sessions or no key, or a tool that no workflow can be.
  test('it passes the conformance scenarios that apply', async () => {
    const { app, api, env } = await scenario(fresh);
    const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
    const tools = {
      test_simple_text: message('Simple'),
      test_error_handling: message('{{ $json.missing }}'),
      test_image_content: node('out', 'output', {
        value: await api.upload('a.png', Buffer.from(png, 'base64'), 'image/png'),
      }),
      test_audio_content: node('out', 'output', {
        value: await api.upload('a.wav', 'RIFF\0\0\0\0WAVEfmt ', 'audio/wav'),
      }),
    };
    for (const [name, step] of Object.entries(tools)) await api.publish(line([step], { name }));
    // The suite cannot send a key.
    const keyed = await serve(async ({ method, headers: { host: _, ...headers }, text }, response) => {
      headers.authorization = `Bearer ${api.apiKey}`;
      const answer = await fetch(`${app.server.url}/mcp`, { method, headers, body: text || undefined });
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? '' });
      response.end(await answer.text());
    });
    const results = join(env.MILLRACE_DATA_DIR, 'conformance');
    await new Promise((done) => execFile(process.execPath, [SUITE, 'server', '--url', keyed.url, '-o', results], done));

    const checks = readdirSync(results).flatMap((name) =>
      JSON.parse(readFileSync(join(results, name, 'checks.json'), 'utf8')),
    );
    const tested = ['list', 'call-simple-text', 'call-image', 'call-audio', 'call-error'].map(
      (name) => `tools-${name}`,
    );
    for (const id of ['server-initialize', 'ping', ...tested])
      expect(
        checks.find((check) => check.id === id),
        id,
      ).toMatchObject({ status: 'SUCCESS' });
  });
});
