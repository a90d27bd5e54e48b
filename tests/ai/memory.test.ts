import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { add, agent, scriptedModel } from '../support/agent';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { flow, node, withModel } from '../support/flows';
import { errorOf, latch, outputOf, scenario } from '../support/scenario';

const heardIn = ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ content }) => content);
const listening = () => scriptedModel((request) => ({ say: heardIn(request).join() }));
const remembering = (model, memory, config) =>
  flow(
    [agent(config), node('llm', 'ai-model', model.config), node('mem', 'agent-memory', memory)],
    'begin>agent llm>agent@model mem>agent@memory',
  );
const chat = async (api, id, message, sessionId = 's') => outputOf(await api.run(id, { message, sessionId })).reply;

describeOnBothDatabases('memory', (fresh) => {
  test('the oldest turns are left out once the history passes its limit of size', async () => {
    const { api, app } = await scenario(fresh);
    const id = await api.publish(remembering(await listening()));
    for (const message of ['one', 'two', 'three']) await chat(api, id, message);
    const padding = ' '.repeat(Math.floor(LIMITS.memoryBytes * 0.4));
    const sql = 'UPDATE "MemoryTurn" SET "messages" = "messages" || ?';
    await app.server.platform.database.sql.transact([{ sql, params: [padding] }]);
    expect(await chat(api, id, 'four')).toBe('two,three,four');
  });

  test('two messages at once to one session keep their order, and other sessions do not wait', async () => {
    const { api } = await scenario(fresh);
    const held = latch();
    const model = await scriptedModel(async (request) => ({
      ...(heardIn(request).at(-1) === 'one' && (await held)),
      say: heardIn(request).join(),
    }));
    const id = await api.publish(remembering(model));
    await api.begin(id, { message: 'one', sessionId: 's' });
    await until(() => model.requests.length, 'the first turn');
    const second = await api.begin(id, { message: 'two', sessionId: 's' });
    expect(await chat(api, id, 'other', 't')).toBe('other');
    held.open({});
    expect(outputOf(await api.settled(second)).reply).toBe('one,two');
  });

  test('a turn that is run again takes the place of the first, and a test changes no real conversation', async () => {
    const { api } = await scenario(fresh);
    const model = await scriptedModel((request) => ({ say: `${heardIn(request).join()} #${model.requests.length}` }));
    const id = await api.publish(remembering(model));
    const again = (run, draft = false) => api.ok('POST', `/runs/${run.id}/reruns?wait=20`, { from: 'agent', draft });
    await chat(api, id, 'one', 'conv_1');
    const second = await api.run(id, { message: 'two', sessionId: 'conv_1' });
    await chat(api, id, 'three', 'conv_1');
    expect(outputOf(await again(await again(second))).reply).toBe('one,two #5');
    expect(outputOf(await again(second, true)).reply).toBe('one,two #6');
    const input = { message: 'a test', sessionId: 'conv_1' };
    const tested = await api.ok('POST', `/workflows/${id}/test-runs?wait=20`, { input, stream: false });
    expect(outputOf(tested).reply).toBe('one,two,three,a test #7');

    await chat(api, id, 'four', 'conv_1');
    const said = model.requests.at(-1).messages.map(({ content }) => content);
    expect(said).toEqual(['one', 'one #1', 'two', 'one,two #5', 'three', 'one,two,three #3', 'four']);
  });

  test('state.memory in a turn that is run again holds what came before the first', async () => {
    const { api } = await scenario(fresh);
    const message = '{{ $json.message }} after {{ state.memory.turns }}';
    const id = await api.publish(remembering(await listening(), {}, { message }));
    await chat(api, id, 'one');
    const second = await api.run(id, { message: 'two', sessionId: 's' });
    await chat(api, id, 'three');
    for (const draft of [true, false]) {
      const again = await api.ok('POST', `/runs/${second.id}/reruns?wait=20`, { from: 'agent', draft });
      expect(outputOf(again).reply).toBe('one after 0,two after 1');
    }
  });

  test('the passes of one loop take their turns in order', async () => {
    const { api } = await scenario(fresh);
    const inner = agent({ message: '{{ loop.item }}', memory: { sessionKey: 'k', scope: 'run' } }, { parent: 'each' });
    const nodes = [
      node('each', 'for-each', { items: ['a', 'b', 'c'], concurrency: 3 }),
      inner,
      node('llm', 'ai-model', (await listening()).config),
    ];
    const id = await api.publish(flow(nodes, 'begin>each llm>agent@model'));
    for (const _ of [1, 2])
      expect(outputOf(await api.run(id)).items.map(({ reply }) => reply)).toEqual(['a', 'a,b', 'a,b,c']);
  });

  test('a turn that waits for a person holds up no later one, and keeps its place', async () => {
    const { api } = await scenario(fresh);
    const model = await scriptedModel((request) =>
      request.messages.at(-1).content === 'one'
        ? { calls: [['add', { a: 1, b: 1 }]] }
        : { say: heardIn(request).join() },
    );
    const id = await api.publish(remembering(model, {}, { tools: [add], approval: 'all' }));
    const first = await api.run(id, { message: 'one', sessionId: 's' });
    expect(await chat(api, id, 'two')).toBe('two');
    outputOf(await api.decide(first, 'approve'));
    expect(await chat(api, id, 'three')).toBe('one,two,three');
    expect(
      model.requests
        .at(-1)
        .messages.map(({ role }) => role)
        .slice(0, 4),
    ).toEqual(['user', 'assistant', 'tool', 'assistant']);
  });

  test('an empty reply, which providers refuse in a history, is not remembered', async () => {
    const { api } = await scenario(fresh);
    const model = await scriptedModel(() => ({ say: ' ' }));
    const id = await api.publish(remembering(model));
    for (const message of ['one', 'two']) await chat(api, id, message);
    expect(model.requests[1].messages.map(({ role }) => role)).toEqual(['user', 'user']);
  });

  test('a conversation that outgrows its model goes on without its oldest turns, and the step says so', async () => {
    const { api } = await scenario(fresh);
    const overflow = { status: 400, error: { message: 'prompt is too long' } };
    const model = await scriptedModel((request) => {
      const say = heardIn(request).join();
      return say.length > 7 ? overflow : { say };
    });
    const id = await api.publish(remembering(model));
    for (const message of 'abcd') await chat(api, id, message);
    const run = await api.run(id, { message: 'e', sessionId: 's' });
    expect(outputOf(run).reply).toBe('c,d,e');
    expect((await api.steps(run))[1].details.memory).toContain('left out: 2');
    expect(errorOf(await api.run(id, { message: 'too long alone', sessionId: 's' })).code).toBe('PROMPT_TOO_LONG');
  });

  test('a failed turn is not remembered', async () => {
    const { api } = await scenario(fresh);
    const model = await scriptedModel((request) =>
      heardIn(request).at(-1) === 'bad' ? { status: 400 } : { say: heardIn(request).join() },
    );
    const id = await api.publish(remembering(model));
    errorOf(await api.run(id, { message: 'bad', sessionId: 's' }));
    expect(await chat(api, id, 'good')).toBe('good');
  });

  test("a named memory is shared by a workspace's workflows, and by no other workspace", async () => {
    const { api, app } = await scenario(fresh);
    const other = await app.workspace('Other');
    const shared = remembering(await listening(), { scope: 'workspace', name: 'support' });
    await chat(api, await api.publish(shared), 'one');
    expect(await chat(api, await api.publish(shared), 'two')).toBe('one,two');
    expect(await chat(other, await other.publish(shared), 'three')).toBe('three');
  });

  test('callers who name no session share nothing, and an empty key is refused', async () => {
    const { api } = await scenario(fresh);
    const model = await listening();
    const id = await api.publish(remembering(model));
    for (const message of ['one', 'two']) expect(outputOf(await api.run(id, { message })).reply).toBe(message);
    expect(
      errorOf(await api.runOnce(withModel(agent({ memory: { sessionKey: '{{ "" }}' } }), model.config))).code,
    ).toBe('MISSING_VALUE');
  });

  test('Router reads a wired memory, and finds its route in JSON text', async () => {
    const { api } = await scenario(fresh);
    const memory = { scope: 'workspace', name: 'support' };
    const model = await scriptedModel(() => ({ say: 'Sure: ```json\n{"next": {"team": "billing"}}\n```' }));
    await chat(api, await api.publish(remembering(model, memory)), 'Refund');
    const router = node('pick', 'router', {
      conditionExpression: 'state.memory.messages.at(-1).text',
      jsonField: 'next.team',
    });
    const id = await api.publish(flow([router, node('mem', 'agent-memory', memory)], 'begin>pick mem>pick@memory'));
    expect(outputOf(await api.run(id, { sessionId: 's' }))).toEqual({ route: 'billing' });
    expect(outputOf(await api.run(id, { sessionId: 'new' }))).toEqual({ route: '' });
  });
});
