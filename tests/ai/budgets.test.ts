import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { agent, scriptedModel } from '../support/agent';
import { describeOnSqlite } from '../support/database';
import { flow, line, node, withModel } from '../support/flows';
import { errorOf, outputOf, scenario } from '../support/scenario';

const prompt = (id, config?, rest?) => node(id, 'ai-prompt', { prompt: 'Hi', ...config }, rest);
const price = { inputUsdPerMillion: 1, outputUsdPerMillion: 1 };

/** Uses every token that it is allowed, and keeps the provider's own tally. With tools, it calls the first. */
async function greedyModel(script = () => ({})) {
  const model = await scriptedModel(async (request) => {
    if (request.tools) {
      tally.tokens += 15;
      const [{ function: tool }] = request.tools;
      return request.messages.at(-1).role === 'tool' ? {} : { calls: [[tool.name, {}]] };
    }
    const scripted = script(request);
    if (!scripted.status) tally.tokens += 100 + request.max_tokens;
    return sleep(5, { usage: { prompt_tokens: 100, completion_tokens: request.max_tokens }, ...scripted });
  });
  const tally = { tokens: 0, config: { ...model.config, maxTokens: 200, price } };
  return tally;
}

const looping = (model, options?) =>
  flow(
    [
      node('each', 'for-each', { items: [...Array(30).keys()], concurrency: 8 }),
      prompt('ask', {}, { parent: 'each' }),
      node('llm', 'ai-model', model),
    ],
    'begin>each llm>ask@model',
    options,
  );

describeOnSqlite('a hard budget', (fresh) => {
  test.each([{ budgetTokens: 3000 }, { budgetUsd: 0.003 }])(
    'of %j holds over parallel sub-workflows that loop and fall back, and over a resume',
    async (budget) => {
      const { api } = await scenario(fresh);
      const model = await greedyModel(({ model }) => (model === 'a' ? { status: 503 } : {}));
      const workflow = await api.publish(looping({ ...model.config, models: [{ ...model.config, model: 'b' }] }));
      const branches = ['left', 'right'].map((id) => node(id, 'call-workflow', { workflow }));
      const run = await api.runOnce(flow(branches, 'begin>left begin>right', budget));
      expect(errorOf(run).code).toBe('BUDGET_EXCEEDED');
      await api.ok('POST', `/runs/${run.id}/resume`);
      expect(errorOf(await api.settled(run)).code).toBe('BUDGET_EXCEEDED');
      expect(model.tokens).toBeGreaterThan(2500);
      expect(model.tokens).toBeLessThanOrEqual(3000);
    },
  );

  test("does not take one model's price for its fallback's", async () => {
    const { api } = await scenario(fresh);
    const model = await greedyModel(({ model }) => (model === 'a' ? { status: 503 } : {}));
    const asking = (budget) => api.runOnce(withModel(prompt('ask', budget), { ...model.config, models: ['b'] }));
    expect([errorOf(await asking({ budgetUsd: 1 })).code, model.tokens]).toEqual(['PRICE_UNKNOWN', 0]);
    expect((await asking({})).usage).toMatchObject({ totalTokens: 300, costUsd: null });
  });

  test('counts the calls whose replies were retried, and the passes of a retry edge', async () => {
    const { api } = await scenario(fresh);
    const model = await greedyModel();
    const retried = prompt('ask', { json: true, budgetTokens: 400 }, { onError: { retries: 3 } });
    const first = await api.runOnce(withModel(retried, model.config));
    expect([errorOf(first).code, first.usage.totalTokens]).toEqual(['BUDGET_EXCEEDED', 300]);

    const nodes = [prompt('ask'), node('check', 'ai-eval', { exact: 'Never' }), node('llm', 'ai-model', model.config)];
    const edges = 'begin>ask llm>ask@model ask>check check.fail>ask*100';
    const second = await api.runOnce(flow(nodes, edges, { budgetTokens: 1000 }));
    expect([errorOf(second).code, second.usage.totalTokens]).toEqual(['BUDGET_EXCEEDED', 900]);
  });

  test('counts calls whose usage was lost at the most that they can have used', async () => {
    const { api } = await scenario(fresh);
    const model = await greedyModel(() => ({ usage: null }));
    expect(errorOf(await api.runOnce(looping(model.config, { budgetTokens: 2000 }))).code).toBe('BUDGET_EXCEEDED');
    expect(model.tokens).toBeLessThanOrEqual(2000);
  });

  test("of an agent's own bounds the workflows that it calls, however deep", async () => {
    const { api } = await scenario(fresh);
    const model = await greedyModel();
    const workflow = await api.publish(
      line([node('sub', 'call-workflow', { workflow: await api.publish(looping(model.config)) })]),
    );
    const spender = agent({ tools: [{ type: 'workflow', workflow }], budgetTokens: 3000 });
    expect(errorOf(await api.runOnce(withModel(spender, model.config))).code).toBe('BUDGET_EXCEEDED');
    expect(model.tokens).toBeLessThanOrEqual(3000);
  });

  test("of a sub-workflow's own leaves its caller free to go on", async () => {
    const { api } = await scenario(fresh);
    const model = await greedyModel();
    const workflow = await api.publish(looping(model.config, { budgetTokens: 1000 }));
    const nodes = [
      node('sub', 'call-workflow', { workflow }, { onError: { then: 'route' } }),
      prompt('ask'),
      node('llm', 'ai-model', model.config),
    ];
    const run = await api.runOnce(flow(nodes, 'begin>sub sub.error>ask llm>ask@model'));
    expect([outputOf(run).reply, run.usage.totalTokens]).toEqual(['Hello', 900 + 300]);
  });
});
