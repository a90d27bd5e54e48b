import { expect, test } from 'vitest';
import { oldServer, saying } from '../mcp/servers';
import { agent, callsOnce, scriptedModel } from '../support/agent';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { line, set, withModel } from '../support/flows';
import { sendJson } from '../support/loopback';
import { outputOf, scenario } from '../support/scenario';

describeOnSqlite('a workflow as a tool', (fresh) => {
  test('that is an agent with no variables takes a message', async () => {
    const { api } = await scenario(fresh);
    const inner = await scriptedModel(({ messages }) => ({ say: `Heard ${messages.at(-1).content}` }));
    const workflow = await api.publish(withModel(agent({ message: undefined }), inner.config, { name: 'Expert' }));
    const model = await callsOnce(['expert', { message: 'the question' }]);
    const run = await api.runOnce(withModel(agent({ tools: [{ type: 'workflow', workflow }] }), model.config));
    expect(outputOf(run).reply).toBe('GOT:Heard the question');
    expect(model.requests[0].tools[0].function.parameters.required).toEqual(['message']);
  });

  test('gets no session or user context that the model made up, and those that the author fixed', async () => {
    const { api } = await scenario(fresh);
    const workflow = await api.publish(line([set('seen', '{{ begin }}')], { variables: [{ name: 'topic' }] }));
    const model = await callsOnce(['flow', { topic: 'x', sessionId: 'another', user_context: { tier: 'gold' } }]);
    const tools = [{ type: 'workflow', workflow, fixed: { sessionId: 'own' } }];
    const { toolCalls } = outputOf(await api.runOnce(withModel(agent({ tools }), model.config)));
    expect(toolCalls[0].result).toEqual({ topic: 'x', sessionId: 'own' });
  });
});

describeOnSqlite('an agent', (fresh) => {
  test("calls an MCP server's reading tool at once and its other after approval, each once across a restart", async () => {
    const inputSchema = { type: 'object', properties: { customer: { type: 'string' } }, required: ['customer'] };
    const tools = [
      { name: 'orders.find', inputSchema, annotations: { readOnlyHint: true } },
      { name: 'orders.cancel', inputSchema },
    ];
    const server = await oldServer(
      { 'tools/list': () => ({ tools }), 'tools/call': ({ name }) => saying(name) },
      'key',
    );
    const { api, app } = await scenario(fresh);
    await api.ok('PUT', '/credentials/SHOP', { type: 'secret', value: 'key' });
    const model = await callsOnce(['orders_find', { customer: 'other' }], ['orders_cancel', {}]);
    const shop = { type: 'mcp', url: server.url, bearer: '${credential.SHOP}', fixed: { customer: '{{ begin.who }}' } };
    const run = await api.runOnce(withModel(agent({ tools: [shop] }), model.config), { who: 'c7' });
    expect([run.status, server.received('tools/call').length]).toEqual(['waiting', 1]);
    await app.restart();
    expect(outputOf(await api.decide(run, 'approve')).reply).toBe('GOT:orders.cancel');
    expect(server.received('tools/call').map(({ params }) => [params.name, params.arguments])).toEqual(
      tools.map(({ name }) => [name, { customer: 'c7' }]),
    );
    expect([server.received('tools/list').length, model.requests.length]).toEqual([1, 2]);
  });

  test('does not make a call that the length limit cut off', async () => {
    const { api } = await scenario(fresh);
    const tool_calls = [{ id: 'c', type: 'function', function: { name: 'purge', arguments: '' } }];
    const model = await fakeCompletions(({ messages }, response) =>
      messages.length > 1
        ? {}
        : sendJson(response, { choices: [{ finish_reason: 'length', message: { tool_calls } }] }),
    );
    const tools = [{ type: 'function', name: 'purge', code: 'return args.only ?? "everything";' }];
    const { toolCalls } = outputOf(await api.runOnce(withModel(agent({ tools }), model.config)));
    expect(toolCalls).toMatchObject([{ status: 'failed', result: expect.stringContaining('length limit') }]);
  });
});
