import { expect, test } from 'vitest';
import { add, agent } from '../support/agent';
import { until } from '../support/app';
import { describeOnSqlite } from '../support/database';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { ask, flow, node, withModel } from '../support/flows';
import { sendEvents } from '../support/loopback';
import { latch, outputOf, readEvents, scenario } from '../support/scenario';

const usage = { prompt_tokens: 10, completion_tokens: 5 };
const price = { inputUsdPerMillion: 1, outputUsdPerMillion: 2 };

/** Streams `first`, and the rest only once `go` is opened. */
async function haltingModel(first, rest) {
  const go = latch();
  const say = (response, pieces) =>
    sendEvents(
      response,
      pieces.map((content) => chunk({ content })),
    );
  const { config } = await fakeCompletions((_, response) => {
    say(response, first);
    void go.then(() => {
      say(response, rest);
      sendEvents(response, [{ ...chunk({}, 'stop'), usage }]);
      response.end('data: [DONE]\n\n');
    });
  });
  return { go, config: { ...config, price } };
}

/** The run waits at `gate` until its listener is there. Gives the run, and the tokens that were heard. */
async function follow(api, nodes, edges, isEnough = (_token) => false) {
  const run = await api.runOnce(flow([ask('gate'), ...nodes], `begin>gate ${edges}`));
  const [{ id }] = await api.approvals(run);
  let decided;
  const events = await readEvents(api, run, {
    isEnough({ event, data }) {
      decided ??= api.ok('POST', `/approvals/${id}/decision`, { decision: 'approve' });
      return event === 'token' && isEnough(data);
    },
  });
  await decided;
  return { run, tokens: events.filter(({ event }) => event === 'token').map(({ data }) => data) };
}

describeOnSqlite('streaming', (fresh) => {
  test('what an agent says before it uses a tool is a paragraph of its own', async () => {
    const { api } = await scenario(fresh);
    const model = await fakeCompletions(({ messages }, response) => {
      if (messages.at(-1).role === 'tool') return { say: 'It is 3.' };
      const call = { index: 0, id: 'one', type: 'function', function: { name: 'add', arguments: '{"a":1,"b":2}' } };
      sendEvents(response, [chunk({ content: 'Adding.' }), chunk({ tool_calls: [call] }), chunk({}, 'tool_calls')]);
      response.end('data: [DONE]\n\n');
    });
    const nodes = [agent({ tools: [add] }), node('llm', 'ai-model', model.config)];
    const { tokens } = await follow(api, nodes, 'gate.approved>agent llm>agent@model');
    expect(tokens.map(({ text }) => text).join('')).toBe('Adding.\n\nIt is 3.');
  });

  test("after a classifier, the chosen branch's first token shows before its model ends, without its reasoning", async () => {
    const { api } = await scenario(fresh);
    const model = await haltingModel(['<th', 'ink>Hm', 'm</thi', 'nk>', 'Early'], [' and last']);
    const nodes = [
      node('sort', 'ai-classify', { text: 'A bill', labels: [{ name: 'billing' }] }),
      ...['billing', 'rest'].map((id) => node(id, 'ai-prompt', { prompt: id })),
      node('sorter', 'ai-model', (await fakeCompletions(() => ({ say: 'billing' }))).config),
      node('llm', 'ai-model', model.config),
    ];
    const edges =
      'gate.approved>sort sorter>sort@model sort.billing>billing sort.other>rest llm>billing@model llm>rest@model';
    const { run, tokens } = await follow(api, nodes, edges, ({ text }) => {
      if (text === 'Early') model.go.open();
    });
    expect(tokens.filter(({ channel }) => channel === 'reply')).toEqual(
      ['Early', ' and last'].map((text) => ({ address: 'billing', channel: 'reply', text })),
    );
    expect(outputOf(await api.settled(run)).reply).toBe('Early and last');
  });

  test('a run whose listener leaves in the middle of a reply ends all the same, with its cost', async () => {
    const { api } = await scenario(fresh);
    const model = await haltingModel(['Early'], [' and last']);
    const nodes = [node('say', 'ai-prompt', { prompt: 'Hi' }), node('llm', 'ai-model', model.config)];
    const { run } = await follow(api, nodes, 'gate.approved>say llm>say@model', () => true);
    expect((await api.ok('GET', `/runs/${run.id}`)).status).toBe('running');
    model.go.open();
    expect(await api.settled(run)).toMatchObject({ output: { reply: 'Early and last' }, usage: { costUsd: 0.00002 } });
  });

  test('so does one whose caller hangs up while waiting for the answer', async () => {
    const { api, app } = await scenario(fresh);
    const held = latch();
    const model = await fakeCompletions(() => held);
    const id = await api.publish(withModel(node('say', 'ai-prompt', { prompt: 'Hi' }), { ...model.config, price }));
    const caller = new AbortController();
    const answer = fetch(`${app.server.url}/api/v1/workflows/${id}/runs?wait=25`, {
      method: 'POST',
      headers: { authorization: `Bearer ${api.apiKey}` },
      body: '{"input":{}}',
      signal: caller.signal,
    });
    await until(() => model.requests.length, 'the call');
    caller.abort();
    await expect(answer).rejects.toThrow();
    held.open({});
    const [run] = (await api.ok('GET', '/runs')).items;
    expect(await api.settled(run)).toMatchObject({ output: { reply: 'Hello' }, usage: { costUsd: 0.00002 } });
  });

  test("the Output Parser's fix is for the node, and is not shown", async () => {
    const { api } = await scenario(fresh);
    const { config } = await fakeCompletions(() => ({ say: '{"a":1}' }));
    const nodes = [node('parse', 'output-parser', { text: 'a is 1' }), node('llm', 'ai-model', config)];
    const { run, tokens } = await follow(api, nodes, 'gate.approved>parse llm>parse@model');
    expect([outputOf(await api.settled(run)).value, tokens]).toEqual([{ a: 1 }, []]);
  });
});
