import { expect, test } from 'vitest';
import { add, agent, callsOnce, numbers, scriptedModel } from '../support/agent';
import { until } from '../support/app';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { ask, flow, get, line, node, post, set, withModel } from '../support/flows';
import { errorOf, outputOf, scenario, service } from '../support/scenario';

const httpTool = (target, config, rest) => ({
  type: 'node',
  name: 'refund',
  parameters: numbers,
  nodeType: 'http',
  config: { method: 'POST', url: target.url, body: '{{ $json }}', ...config },
  ...rest,
});
const bodies = ({ calls }) => calls.map(({ text }) => JSON.parse(text));
const offered = (model) => model.requests[0].tools.map((tool) => tool.function);

describeOnBothDatabases('approval of tools', (fresh) => {
  test('the approver sees the arguments and may change them, within the schema, across a restart', async () => {
    const { api, app } = await scenario(fresh);
    const [target, model] = [await service(), await callsOnce(['refund', { a: 900, b: 1 }])];
    const run = await api.runOnce(
      withModel(agent({ tools: [httpTool(target, {}, { fixed: { by: 'agent' } })] }), model.config),
    );
    await app.restart();
    const [approval] = await api.approvals(run);
    expect(approval).toMatchObject({
      kind: 'tool',
      tool: { name: 'refund', arguments: { a: 900, b: 1 }, fixed: { by: 'agent' } },
    });
    for (const values of [{ a: 'less' }, { by: 'me' }]) {
      expect(
        (await api.request('POST', `/approvals/${approval.id}/decision`, { decision: 'approve', values })).status,
      ).toBe(400);
    }
    const { reply, toolCalls } = outputOf(await api.decide(run, 'approve', { a: 90 }));
    expect(bodies(target)).toEqual([{ a: 90, b: 1, by: 'agent' }]);
    expect(reply).toContain('A person changed the arguments to {"a":90,"b":1}');
    expect(toolCalls).toEqual([
      { name: 'refund', arguments: { a: 90, b: 1 }, status: 'succeeded', result: { ok: true } },
    ]);
    expect(model.requests).toHaveLength(2);
  });

  test('a call that nobody approves in time is refused, and the agent goes on', async () => {
    const { api } = await scenario(fresh);
    const [target, model] = [await service(), await callsOnce(['refund', { a: 1, b: 1 }])];
    const run = await api.runOnce(
      withModel(agent({ tools: [httpTool(target)], approvalTimeoutSeconds: 0.1 }), model.config),
    );
    await until(async () => (await api.settled(run)).endedAt, 'the time limit');
    expect([outputOf(await api.settled(run)).toolCalls[0].status, target.calls]).toEqual(['timeout', []]);
  });

  test('after a write with no answer, a second try needs a person even with approval off', async () => {
    const { api } = await scenario(fresh);
    const target = await service(() => 'hang up');
    const model = await scriptedModel(({ messages }) =>
      messages.length < 5 ? { calls: [['refund', { a: 1, b: 1 }]] } : { say: 'done' },
    );
    const run = await api.runOnce(withModel(agent({ tools: [httpTool(target)], approval: 'off' }), model.config));
    expect((await api.approvals(run))[0].prompt).toContain('may have taken effect');
    outputOf(await api.decide(run, 'reject'));
    expect(target.calls).toHaveLength(1);
  });

  test('a retried agent repeats neither a model call nor a tool call', async () => {
    const { api } = await scenario(fresh);
    const target = await service();
    const model = await scriptedModel(
      () => [{ calls: [['refund', { a: 1, b: 1 }]] }, { status: 503 }, { say: 'done' }][model.requests.length - 1],
    );
    const run = await api.runOnce(
      withModel(agent({ tools: [httpTool(target)], approval: 'off' }, { onError: { retries: 1 } }), model.config),
    );
    expect([outputOf(run).usage.totalTokens, run.usage.totalTokens, target.calls.length]).toEqual([30, 30, 1]);
  });
});

describeOnSqlite('tools', (fresh) => {
  test('a schema with $ref shows the model its fields, and which are required', async () => {
    const { api } = await scenario(fresh);
    const model = await callsOnce(['add', { a: 1, b: 2 }]);
    const parameters = { $ref: '#/$defs/pair', $defs: { pair: numbers } };
    expect(outputOf(await api.runOnce(withModel(agent({ tools: [{ ...add, parameters }] }), model.config))).reply).toBe(
      'GOT:3',
    );
    expect(offered(model)[0].parameters).toMatchObject(numbers);
  });

  test('the model neither sees nor chooses an argument that the author fixed', async () => {
    const { api } = await scenario(fresh);
    const model = await callsOnce(['add', { a: 1, b: 666 }]);
    const tools = [{ ...add, fixed: { b: '{{ begin.customer }}' } }];
    expect(outputOf(await api.runOnce(withModel(agent({ tools }), model.config), { customer: 40 })).reply).toBe(
      'GOT:41',
    );
    expect(offered(model)[0].parameters).toEqual({
      type: 'object',
      properties: { a: { type: 'number' } },
      required: ['a'],
    });
  });

  test('bad arguments, an unknown tool and a thrown error all go back to the model', async () => {
    const { api } = await scenario(fresh);
    const model = await callsOnce(['add', { a: 'one' }], ['add', '{"a":'], ['divide', {}], ['boom', {}]);
    const tools = [add, { type: 'function', name: 'boom', code: 'throw new Error("{{ no }} luck");' }];
    const { toolCalls } = outputOf(await api.runOnce(withModel(agent({ tools }), model.config)));
    expect(toolCalls.map(({ status }) => status)).toEqual(Array(4).fill('failed'));
    expect(model.requests[1].messages.slice(-4).map(({ content }) => content)).toEqual(
      ['not valid', 'JSON object', 'no tool "divide"', '{{ no }} luck'].map((text) => expect.stringContaining(text)),
    );
  });

  test("a node tool reads the agent's ancestors and credentials, and no secret reaches the model", async () => {
    const { api } = await scenario(fresh);
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'hush-hush' });
    const target = await service(({ headers, url }) => ({ body: { saw: headers['x-key'], url } }));
    const model = await callsOnce(['refund', { a: 7, b: 0 }]);
    const lookup = httpTool(target, {
      method: 'GET',
      url: `${target.url}/{{ begin.shop }}/{{ $json.a }}`,
      headers: { 'X-Key': '${credential.KEY}' },
    });
    const run = await api.runOnce(withModel(agent({ tools: [lookup] }), model.config), { shop: 'north' });
    expect(outputOf(run).reply).toBe('GOT:{"saw":"[secret]","url":"/north/7"}');
    expect((await api.steps(run)).map(({ address }) => address)).toEqual(['begin', 'agent', 'agent[1.1]/refund']);
  });

  test("when a workflow tool fails, the agent hears which step and why, and none of the child's values", async () => {
    const { api } = await scenario(fresh);
    const child = await api.publish(
      line([set('hidden', { salary: 123456 }), set('broken', '{{ $json.bonus }}')], { name: 'Pay' }),
    );
    const model = await callsOnce(['pay', {}]);
    const { reply } = outputOf(
      await api.runOnce(withModel(agent({ tools: [{ type: 'workflow', workflow: child }] }), model.config)),
    );
    expect(reply).toMatch(/broken.*bonus/);
    expect(JSON.stringify(model.requests)).not.toContain('123456');
  });

  test('a workflow tool is a write when any workflow that it calls can write', async () => {
    const { api } = await scenario(fresh);
    const target = await service();
    const via = async (step, name) =>
      api.publish(line([node('sub', 'call-workflow', { workflow: await api.publish(line([step])) })], { name }));
    const tools = [await via(get('a', target), 'Reads'), await via(post('a', target), 'Writes')].map((workflow) => ({
      type: 'workflow',
      workflow,
    }));
    const run = await api.runOnce(withModel(agent({ tools }), (await callsOnce(['reads', {}], ['writes', {}])).config));
    expect([(await api.approvals(run))[0].tool.name, target.calls.map(({ method }) => method)]).toEqual([
      'writes',
      ['GET'],
    ]);
  });

  test("a specialist's direct output goes to the user, after its own approval and with no further model call", async () => {
    const { api } = await scenario(fresh);
    const target = await service(() => ({ body: 'The report' }));
    const steps = [ask('ask'), node('fetch', 'http', { url: target.url, directOutput: true })];
    const specialist = await api.publish(flow(steps, 'begin>ask ask.approved>fetch', { name: 'Report' }));
    const model = await callsOnce(['report', {}]);
    const run = await api.runOnce(
      withModel(agent({ tools: [{ type: 'workflow', workflow: specialist }] }), model.config),
    );
    expect(outputOf(await api.decide(run, 'approve'))).toMatchObject({
      reply: 'The report',
      finishReason: 'direct-output',
    });
    expect(model.requests).toHaveLength(1);
  });

  test('all active workflows are those published with a description, under unique names, but not the agent itself', async () => {
    const { api } = await scenario(fresh);
    const publish = (options) => api.publish(line([], { description: 'Does it', ...options }));
    for (const options of [
      { name: 'Look up' },
      { name: 'Look Up!' },
      { name: 'Off', activeAsTool: false },
      { name: 'Bare', description: '' },
    ])
      await publish(options);
    await api.ok('POST', '/workflows', line([], { name: 'Draft', description: 'Unpublished' }));
    const model = await scriptedModel(() => ({}));
    outputOf(
      await api.runOnce(withModel(agent({ useActiveWorkflows: true }), model.config, { description: 'Supervises' })),
    );
    expect(offered(model).map(({ name }) => name)).toEqual(['look_up', 'look_up_2']);
  });

  test("an AI node used as a tool borrows the agent's model, and an Agent step calls a stored agent", async () => {
    const { api } = await scenario(fresh);
    const model = await scriptedModel(({ tools, messages }) =>
      tools && messages.length === 2 ? { calls: [['shout', { word: 'hi' }]] } : { say: `<${messages.at(-1).content}>` },
    );
    const shout = {
      type: 'node',
      name: 'shout',
      nodeType: 'ai-prompt',
      config: { prompt: '{{ $json.word.toUpperCase() }}' },
    };
    const stored = await api.publish(
      withModel(agent({ system: 'Be loud.', rules: ['No whispers'], tools: [shout] }), model.config),
    );
    const run = await api.runOnce(line([node('other', 'call-agent', { workflow: stored })]), { message: 'Greet' });
    expect([outputOf(run), run.usage.totalTokens]).toEqual([{ reply: '<<HI>>' }, 45]);
    expect(model.requests[0].messages).toEqual([
      { role: 'system', content: 'Be loud.\n\nRules:\n- No whispers' },
      { role: 'user', content: 'Greet' },
    ]);
  });

  test('an agent that never stops asking for tools fails at its limit, and its trace is kept', async () => {
    const { api } = await scenario(fresh);
    const model = await scriptedModel(() => ({ calls: [['add', { a: 1, b: 1 }]] }));
    const run = await api.runOnce(withModel(agent({ tools: [add], maxIterations: 3 }), model.config));
    expect([errorOf(run).code, model.requests.length]).toEqual(['MAX_ITERATIONS', 3]);
    expect((await api.steps(run))[1].details.toolCalls).toHaveLength(2);
  });

  test("the workflow's budget bounds an agent's tools too", async () => {
    const { api } = await scenario(fresh);
    const model = await scriptedModel(({ tools }) =>
      tools ? { calls: [['think', {}]] } : { usage: { prompt_tokens: 10, completion_tokens: 100 } },
    );
    const think = { type: 'node', name: 'think', nodeType: 'ai-prompt', config: { prompt: 'Hm' } };
    const run = await api.runOnce(
      withModel(
        agent({ tools: [think], maxIterations: 100 }),
        { ...model.config, maxTokens: 100 },
        { budgetTokens: 3000 },
      ),
    );
    expect(errorOf(run).code).toBe('BUDGET_EXCEEDED');
    expect(run.usage.totalTokens).toBeLessThanOrEqual(3000);
  });

  test.each([
    ['a missing parameter', [{ type: 'node', name: 't', nodeType: 'http', config: {} }], 'MISSING_PARAMETER'],
    ['a node that cannot be a tool', [{ type: 'node', name: 't', nodeType: 'for-each' }], 'UNKNOWN_NODE_TYPE'],
    ['an unknown workflow', [{ type: 'workflow', workflow: 'wf_none' }], 'UNKNOWN_RESOURCE'],
    ['one name twice', [add, add], 'INVALID_PARAMETER'],
    ['tools from the input', '{{ $json.tools }}', 'INVALID_PARAMETER'],
    ['a credential among fixed arguments', [{ ...add, fixed: { a: '${credential.KEY}' } }], 'SECRET_NOT_ALLOWED'],
  ])('%s blocks publishing', async (_, tools, code) => {
    const { api } = await scenario(fresh);
    const { id } = await api.ok('POST', '/workflows', withModel(agent({ tools }), { model: 'm' }));
    expect((await api.request('POST', `/workflows/${id}/publish`)).body.error.problems).toContainEqual(
      expect.objectContaining({ code, node: 'agent', field: 'tools' }),
    );
  });
});
