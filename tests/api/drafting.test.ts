import { expect, it } from 'vitest';
import { listedIn } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import { EXAMPLE } from '@/lib/services/drafting/prompt';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { refusal, useApp } from './suite';

const KEY = 'the-key-of-the-model';
const price = { inputUsdPerMillion: 1000, outputUsdPerMillion: 2000 };

const asking = (prompt: string, more = {}) =>
  JSON.stringify({
    name: 'Poet',
    nodes: [
      { id: 'begin', type: 'start', config: { variables: [{ name: 'topic' }] } },
      { id: 'llm', type: 'ai-model', config: { provider: 'openai', model: 'invented' } },
      { id: 'poem', type: 'ai-prompt', config: { prompt } },
    ],
    edges: [{ from: 'begin', to: 'poem' }],
    ...more,
  });

describeOnBothDatabases('drafting', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  /** A new workspace whose default model gives these answers in turn, and then the last for ever. */
  async function scripted(...answers) {
    const server = await fakeCompletions(() => {
      const answer = answers.length > 1 ? answers.shift() : answers[0];
      return typeof answer === 'string' ? { say: answer } : answer;
    });
    const api = await suite.app.workspace();
    const model = { ...server.config, apiKey: '${credential.MODEL_KEY}', price };
    await api.ok('PUT', '/credentials/MODEL_KEY', { type: 'secret', value: KEY });
    await api.ok('PUT', '/workspace/default-model', { model });
    async function draft(prompt = 'Write a poem', more = {}) {
      const text = await (await api.send('POST', '/drafts', { prompt, ...more })).text();
      const events = text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      return { events, ...events.at(-1) };
    }
    return { api, model, server, draft };
  }

  it('repairs a draft until it passes, wires in the default model, and meters each call', async () => {
    const { api, model, server, draft } = await scripted(
      asking('{{ subject }}'),
      `Here:\n\`\`\`json\n${asking('{{ topic }}')}\n\`\`\``,
      'Roses',
    );
    const { events, file, usage } = await draft();
    expect(events.filter(({ type }) => type === 'asking')).toMatchObject([
      { call: 1, faults: [] },
      { call: 2, faults: [expect.stringMatching(/"poem".*subject/)], usage: { totalTokens: 15, costUsd: 0.02 } },
    ]);
    expect(events).toContainEqual({ type: 'writing', nodes: 3 });
    expect(server.requests[1].messages.at(-1).content).toMatch(/"poem".*subject/);
    expect(usage).toEqual({ totalTokens: 30, costUsd: 0.04 });
    expect(await api.ok('GET', '/usage')).toMatchObject({ runs: 0, ...usage });

    expect(file.nodes.filter(({ type }) => type === 'ai-model').map(({ config }) => config)).toEqual([model]);
    expect(new Set(file.nodes.map(({ position }) => `${position.x} ${position.y}`)).size).toBe(3);
    expect((await api.runOnce(file, { topic: 'roses' })).output.reply).toBe('Roses');
  });

  it('tells the model every node type, an example that passes, and no secret', async () => {
    const { api, server, draft } = await scripted(JSON.stringify(EXAMPLE));
    await api.ok('PUT', '/variables/TONE', { type: 'text', value: 'a private value' });
    const pasted = `sk-${'a1'.repeat(12)}`;
    expect(await draft(`Call the shop with ${pasted} or ${KEY}`)).toMatchObject({ type: 'drafted' });
    const [system] = server.requests[0].messages;
    for (const { type } of listedIn(catalogue)) expect(system.content).toContain(`\n${type}: `);
    expect(system.content).toMatch(/ports: one named for each of cases, default[\s\S]*MODEL_KEY[\s\S]*TONE/);
    expect(JSON.stringify(server.requests)).not.toMatch(new RegExp(`${KEY}|${pasted}|a private value`));
  });

  it('gives up after a bounded number of calls, says what is wrong, and stores nothing', async () => {
    const { api, server, draft } = await scripted('I cannot.', '{"nodes":[{"id":"a b"}]}', asking('${variable.NONE}'));
    const before = await api.ok('GET', '/workflows');
    expect(await draft()).toMatchObject({
      type: 'failed',
      error: { code: 'DRAFT_FAILED' },
      faults: [expect.stringContaining('no variable NONE')],
    });
    expect(server.requests).toHaveLength(LIMITS.draftingCalls);
    expect(await api.ok('GET', '/usage')).toMatchObject({ totalTokens: 15 * LIMITS.draftingCalls });
    expect(await api.ok('GET', '/workflows')).toEqual(before);
  });

  it("sends back an agent's flow that a chat could not start", async () => {
    const { draft } = await scripted(asking('{{ topic }}'), asking('{{ topic }}').replaceAll('topic', 'message'));
    const { events, type } = await draft('Rhyme', { forAgent: true });
    expect(type).toBe('drafted');
    expect(events.findLast((event) => event.type === 'asking').faults).toEqual([expect.stringContaining('"message"')]);
  });

  it("passes on the provider's refusal without the key", async () => {
    const { draft } = await scripted({ status: 401, error: { message: `Wrong key ${KEY}` } });
    const { type, error } = await draft();
    expect({ type, message: error.message }).toEqual({
      type: 'failed',
      message: expect.stringContaining('Wrong key [secret]'),
    });
  });

  it('hangs up on the model when the caller leaves, and still counts the call', async () => {
    const { api, server } = await scripted(undefined);
    const sockets = [];
    server.server.on('request', ({ socket }) => sockets.push(socket));
    const answer = await api.send('POST', '/drafts', { prompt: 'Write a poem' });
    await until(() => server.requests.length, 'the call');
    await answer.body.cancel();
    await until(() => sockets[0].destroyed, 'the hang-up');
    expect((await api.ok('GET', '/usage')).totalTokens).toBeGreaterThan(0);
  });

  it('is refused without a default model', async () => {
    expect(await suite.api.request('POST', '/drafts', { prompt: 'A poem' })).toMatchObject(
      refusal(409, 'NO_DEFAULT_MODEL'),
    );
  });
});
