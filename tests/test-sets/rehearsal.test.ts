import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { oldServer, saying } from '../mcp/servers';
import { agent, callsOnce, scriptedModel } from '../support/agent';
import { describeOnBothDatabases } from '../support/database';
import { ask, flow, get, line, node, post, set, withModel } from '../support/flows';
import { service } from '../support/scenario';
import { draftWith, modelThat, priced, replayed, tried } from './trials';

const tool = (name, config, more) => ({ type: 'node', name, nodeType: 'http', config, ...more });
const prompt = (id, text, rest) => node(id, 'ai-prompt', { prompt: text }, rest);

describeOnBothDatabases('a rehearsal', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  it('writes nothing, in loops, sub-workflows and tools, and waits for nobody', async () => {
    const api = await suite.app.workspace();
    const world = await service();
    const inner = await api.publish(line([post('deep', world)]));
    const model = await callsOnce(['refund', {}], ['ping', {}]);
    const tools = [
      tool('refund', { method: 'POST', url: world.url }),
      tool('ping', { url: world.url }, { sideEffect: 'write' }),
    ];
    const file = flow(
      [
        node('pause', 'wait', { seconds: 3600 }),
        node('each', 'for-each', { items: [1, 2] }),
        node('sub', 'call-workflow', { workflow: inner }, { parent: 'each' }),
        node('keep', 'key-value', { operation: 'set', key: 'k', value: 1 }),
        node('store', 'vector-store', { operation: 'insert', store: 's', documents: [{ source: 'a', text: 'b' }] }),
        node('server', 'mcp', { url: world.url, tool: 'erase' }),
        ask('check', { fields: [{ name: 'note', type: 'text' }] }),
        agent({ tools }),
        node('llm', 'ai-model', model.config),
        node('end', 'message', {
          text: '{{ check.values.note }} {{ each.items[1].status }} {{ agent.toolCalls[0].result }}',
        }),
      ],
      'begin>pause pause>each each>keep keep>store store>server server>check check.approved>agent agent>end llm>agent@model llm>store@model',
    );
    const check = { step: 'check', decision: 'approve', values: { note: 'Fine' } };
    const id = await draftWith(api, file, [
      {
        approvals: [check, { step: '*', decision: 'approve' }],
        mocks: [{ step: 'refund', output: { body: 'paid' } }],
        expect: { exact: 'Fine 200 paid', visits: ['deep', 'refund', 'ping'] },
      },
      {
        approvals: [check, { step: 'refund', decision: 'reject' }, { step: 'ping', decision: 'timeout' }],
        expect: { avoids: ['refund'] },
      },
      {},
      { mocks: [{ step: 'each[1]/sub/deep', error: { code: 'HTTP_ERROR', message: 'Down.' } }] },
    ]);
    const { reasons, results } = await tried(api, id);
    expect(reasons).toEqual([
      [],
      [],
      ['The run failed with UNSCRIPTED_APPROVAL.'],
      ['The run failed with HTTP_ERROR.'],
    ]);
    const run = { id: results[0].runId };
    expect((await api.steps(run)).find((step) => step.node === 'keep')).toMatchObject({
      origin: 'mocked',
      details: { notSent: { key: 'k' } },
    });

    await suite.app.restart();
    await api.ok('POST', `/runs/${results[3].runId}/resume`);
    const again = [
      await api.settled({ id: results[3].runId }),
      await api.ok('POST', `/runs/${run.id}/reruns?wait=20`, { from: 'pause' }),
      await api.ok('POST', `/runs/${run.id}/reruns?wait=20`, { from: 'pause', draft: true }),
      await api.ok('POST', `/workflows/${id}/test-runs?wait=20`, { reuse: run.id, input: { other: 1 } }),
    ];
    expect(again.map(({ status }) => status)).toEqual(['failed', 'succeeded', 'succeeded', 'succeeded']);
    expect(world.calls).toEqual([]);
    for (const path of ['/stored-values', '/approvals', '/stores'])
      expect((await api.ok('GET', path)).items).toEqual([]);
  });

  it('shows what a write would have sent, without its secrets', async () => {
    const { api } = suite;
    const { url } = await service();
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: 'from-the-vault', hosts: ['127.0.0.1'] });
    const headers = { authorization: 'Bearer typed-in-secret', 'x-note': '${credential.KEY}' };
    const send = node('send', 'http', {
      method: 'POST',
      url,
      headers,
      bodyType: 'json',
      body: { to: '{{ begin.to }}' },
    });
    const { results } = await tried(api, await draftWith(api, line([send]), [{ input: { to: 'someone' } }]));
    const { details } = (await api.steps({ id: results[0].runId }))[1];
    expect(details.notSent).toMatchObject({ url, body: { to: 'someone' } });
    expect(JSON.stringify(details)).not.toMatch(/typed-in-secret|from-the-vault/);
  });

  it('starts no On Failure workflow', async () => {
    const api = await suite.app.workspace();
    const handler = await api.publish({
      format: 1,
      name: 'Handler',
      nodes: [node('failed', 'on-failure'), set('note', {})],
      edges: [{ from: 'failed', to: 'note' }],
    });
    const id = await draftWith(api, line([set('bad', { a: '{{ begin.none }}' })]), [{}]);
    await tried(api, id);
    await api.ok('POST', `/workflows/${id}/publish`);
    const real = await api.run(id);
    const runs = async () => (await api.ok('GET', `/runs?workflowId=${handler}`)).items;
    await expect.poll(runs, { timeout: 10_000 }).toHaveLength(1);
    expect((await api.steps((await runs())[0]))[0].input.run.id).toBe(real.id);
  });

  it('of a captured run has its decisions, its answers and its memory, and leaves the memory as it was', async () => {
    const { api } = suite;
    const world = await service(() => ({ body: { ticket: 7 } }));
    const model = await scriptedModel(({ messages }) => ({ say: `${messages.length} messages` }));
    const file = flow(
      [
        agent({}),
        node('llm', 'ai-model', model.config),
        node('memory', 'agent-memory', { sessionKey: 'one' }),
        ask('check', { fields: [{ name: 'note' }] }),
        post('send', world),
        node('end', 'message', { text: '{{ agent.reply }} {{ check.values.note }} {{ send.body.ticket }}' }),
      ],
      'begin>agent llm>agent@model memory>agent@memory agent>check check.approved>send send>end',
    );
    const id = await api.publish(file);
    const talk = async (message) => api.decide(await api.run(id, { message }), 'approve', { note: 'ok' });
    const [, second] = [await talk('First'), await talk('Second'), await talk('Third')];
    const captured = (await api.ok('GET', `/runs/${second.id}/test-case`)).case;
    expect(captured).toMatchObject({
      name: 'Second',
      expect: { visits: ['check.approved'] },
      approvals: [{ step: 'check', decision: 'approve', values: { note: 'ok' } }],
      mocks: [{ step: 'send', output: { body: { ticket: 7 } } }],
    });
    await api.ok('POST', `/workflows/${id}/test-cases`, captured);
    await api.ok('POST', `/workflows/${id}/test-cases`, { ...captured, memoryAt: undefined });
    expect((await tried(api, id)).results.map(({ answer }) => answer)).toEqual(['3 messages ok 7', '1 messages ok 7']);
    expect(world.calls).toHaveLength(3);
    expect((await talk('Fourth')).output.text).toBe('7 messages ok 7');
  });

  it('replays real runs, and pays only for steps whose input has changed', async () => {
    const api = await suite.app.workspace();
    const world = await service();
    const model = await modelThat((text) =>
      text.startsWith('Sort') ? (text.includes('now') && text.endsWith('b') ? 'odd' : 'even') : text,
    );
    const file = (sort) =>
      flow(
        [
          prompt('sort', `${sort} {{ begin.message }}`),
          node('each', 'for-each', { items: [1, 2] }),
          prompt('write', '${variable.TONE} {{ sort.reply }} {{ loop.item }}', { parent: 'each' }),
          ask('check'),
          post('send', world, { kind: '{{ sort.reply }}', run: '{{ sys.runId }}' }),
          node('end', 'message', { text: '{{ each.items[1].reply }}' }),
          node('llm', 'ai-model', priced(model)),
        ],
        'begin>sort sort>each each>check check.approved>send send>end llm>sort@model llm>write@model',
      );
    await api.ok('PUT', '/variables/TONE', { type: 'text', value: 'Dear' });
    const id = await api.publish(file('Sort'));
    for (const message of ['a', 'b']) await api.decide(await api.run(id, { message }), 'approve');
    const replay = async () => {
      model.requests.length = 0;
      const { reasons, costUsd } = await replayed(api, id);
      return { reasons, costUsd, calls: model.requests.length };
    };
    expect(await replay()).toEqual({ reasons: [[], []], costUsd: 0, calls: 0 });

    await api.ok('PUT', `/workflows/${id}`, file('Sort now'));
    const changed = ['The result would be different.', '"send" would write something else.'];
    expect(await replay()).toEqual({ reasons: [[], changed], costUsd: 0.06, calls: 4 });

    await api.ok('PUT', `/workflows/${id}`, file('Sort'));
    await api.ok('PUT', '/variables/TONE', { type: 'text', value: 'Hi' });
    expect(await replay()).toMatchObject({ reasons: [[changed[0]], [changed[0]]], calls: 4 });
    expect(world.calls).toHaveLength(2);
    expect((await replayed(api, id, { runs: 1 })).results).toMatchObject([
      { before: 'Dear even 2', answer: 'Hi even 2' },
    ]);
  });

  it("replays an agent's model calls until a tool answers otherwise, and follows a sub-workflow published since", async () => {
    const { api } = suite;
    const world = await service();
    const look = (text) => line([get('read', world), node('say', 'message', { text })], { name: 'Look' });
    const inner = await api.publish(look('old'));
    const model = await callsOnce(['pay', {}], ['look', {}]);
    const tools = [tool('pay', { method: 'POST', url: world.url }), { type: 'workflow', workflow: inner }];
    const id = await api.publish(withModel(agent({ tools }), model.config));
    await api.decide(await api.run(id), 'approve');
    expect([(await replayed(api, id)).reasons, model.requests.length]).toEqual([[[]], 2]);

    await api.ok('PUT', `/workflows/${inner}`, look('new'));
    await api.ok('POST', `/workflows/${inner}/publish`);
    expect((await replayed(api, id)).results).toMatchObject([{ before: 'GOT:old', answer: 'GOT:new' }]);
    expect([model.requests.length, world.calls.length]).toEqual([3, 2]);
  });

  it('does not call a run the same whose response, shape or budget would differ', async () => {
    const { api } = suite;
    const model = await modelThat(() => 'Hi');
    const file = ({ status = 200, end = node('end', 'message', { text: 'Done' }), ...options } = {}) =>
      flow(
        [
          node('hook', 'webhook'),
          node('reply', 'respond', { body: 'ok', status }),
          prompt('ask', 'Hi'),
          end,
          node('llm', 'ai-model', priced(model, { maxTokens: 5 })),
        ],
        'begin>reply hook>reply reply>ask ask>end llm>ask@model',
        options,
      );
    const reasonsFor = async (id, draft) => {
      await api.ok('PUT', `/workflows/${id}`, draft);
      return (await replayed(api, id)).reasons.flat();
    };
    const id = await api.publish(file());
    await api.run(id);
    expect(await reasonsFor(id, file())).toEqual([]);
    expect(await reasonsFor(id, file({ status: 500 }))).toEqual(['The caller would get another response.']);
    const bare = node('end', 'output', { value: 'Done' });
    expect(await reasonsFor(id, file({ end: bare }))).toEqual(['The result would be different.']);
    expect(await reasonsFor(id, file({ budgetUsd: 0.001 }))).toEqual([
      "It cost $0.015, and the draft's budget is $0.001.",
    ]);

    const short = await api.publish(file({ budgetUsd: 0.001 }));
    await api.run(short);
    expect(await reasonsFor(short, file({ budgetUsd: 0.001 }))).toEqual([]);
    expect(await reasonsFor(short, file())).toEqual(['It would succeed, where it failed with BUDGET_EXCEEDED.']);
  });

  it('fails a case that names what is not there, and knows a workflow by its name as a tool', async () => {
    const { api } = suite;
    const inner = await api.publish(line([get('read', await service()), set('done', {})], { name: 'Look up' }));
    const model = await callsOnce(['look_up', {}]);
    const id = await draftWith(
      api,
      withModel(agent({ tools: [{ type: 'workflow', workflow: inner }] }), model.config),
      [
        { expect: { visits: ['look_up'] }, mocks: [{ step: 'agent[1.1]/read' }] },
        { expect: { avoids: ['look_up', 'lok_up', 'read.eror'] } },
        { mocks: [{ step: 'raed' }, { step: 'done' }, { step: 'look_up' }, { step: 'read', port: 'left' }] },
        { approvals: [{ step: 'agnet', decision: 'reject' }] },
      ],
    );
    expect((await tried(api, id)).reasons).toEqual([
      [],
      [
        'The case avoids "lok_up", but no node or tool has that name.',
        'The case avoids "read.eror", but no node or tool has that name.',
        'The run must not go through "look_up".',
      ],
      [
        'A mock is for "raed", but no node or tool has that name.',
        expect.stringContaining('"done" always runs'),
        expect.stringContaining('"look_up" always runs'),
        '"read" has no port "left".',
      ],
      ['A decision is for "agnet", but no node or tool has that name.'],
    ]);
  });

  it("mocks and follows an MCP server's tools by name, and lets no agent pass over a question", async () => {
    const inputSchema = { type: 'object' };
    const offered = [{ name: 'orders.cancel', inputSchema }];
    const server = await oldServer({ 'tools/list': () => ({ tools: offered }), 'tools/call': () => saying('real') });
    const model = await callsOnce(['confirm', {}], ['orders_cancel', {}]);
    const inner = await suite.api.publish(line([ask('check')]));
    const tools = [
      { type: 'mcp', url: server.url },
      { type: 'workflow', name: 'confirm', workflow: inner },
    ];
    const approvals = [{ step: '*', decision: 'approve' }];
    const id = await draftWith(suite.api, withModel(agent({ tools }), model.config), [
      { approvals, mocks: [{ step: 'orders_cancel', output: { text: 'mock' } }], expect: { exact: 'GOT:mock' } },
      { approvals, expect: { avoids: ['orders_cancle', 'orders_cancel'] } },
      { approvals: [{ step: 'orders_cancel', decision: 'reject' }], expect: { avoids: ['orders_cancel'] } },
    ]);
    expect((await tried(suite.api, id)).reasons).toEqual([
      [],
      [expect.stringContaining('"orders_cancle", but no'), 'The run must not go through "orders_cancel".'],
      ['"agent[1.1]/check" asks a person, and no decision is scripted.'],
    ]);
    expect(server.received('tools/call')).toEqual([]);
  });

  it('tells of a run whose trigger the draft has lost', async () => {
    const { api, app } = suite;
    const end = node('end', 'message', { text: 'Done' });
    const id = await api.publish(flow([node('hook', 'webhook'), end], 'begin>end hook>end'));
    const workspace = app.server.services.workspace(api.id);
    const request = { version: await workspace.versions.published(id), trigger: 'webhook', entry: 'hook', input: {} };
    await api.settled(await app.server.runtime.start(workspace, request, {}));
    await api.ok('PUT', `/workflows/${id}`, line([end]));
    expect((await replayed(api, id)).reasons).toEqual([['It began at "hook", which the draft lacks.']]);
  });

  it('replays a failure without meeting it again, or paying for the step that it cut short', async () => {
    const { api } = suite;
    const model = await modelThat(() => new Promise(() => {}));
    const world = await service(async () => {
      await expect.poll(() => model.requests.length).toBe(1);
      return { status: 404 };
    });
    const nodes = (rest) => [prompt('slow', 'Hi'), get('read', world, rest), node('llm', 'ai-model', model.config)];
    const id = await api.publish(flow(nodes(), 'begin>slow begin>read llm>slow@model'));
    expect((await api.run(id)).status).toBe('failed');
    expect((await replayed(api, id)).reasons).toEqual([[]]);

    await api.ok('PUT', `/workflows/${id}`, line([get('read', world, { onError: { then: 'stand-in', standIn: 1 } })]));
    expect((await replayed(api, id)).reasons).toEqual([['It would succeed, where it failed with HTTP_ERROR.']]);
    expect([model.requests.length, world.calls.length]).toEqual([1, 1]);
  });
});
