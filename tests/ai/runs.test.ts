import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type App, type Client, startApp } from '../support/app';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { sendJson, serve } from '../support/loopback';
import { startOllama } from '../support/ollama';
import { describeWithProgram } from '../support/programs';

function workflow(nodes: object[], edges: object[]) {
  return { format: 1, name: 'Test', nodes: [{ id: 'begin', type: 'start', config: {} }, ...nodes], edges };
}

/** With `items`, the prompt is asked once for each, 25 at a time. */
function prompting(model: object, config: object, items?: number[]) {
  const loop = items ? [{ id: 'each', type: 'for-each', config: { items, concurrency: 25 } }] : [];
  return workflow(
    [
      ...loop,
      { id: 'ask', type: 'ai-prompt', config, parent: loop[0]?.id },
      { id: 'llm', type: 'ai-model', config: model },
    ],
    [
      { from: 'begin', to: loop[0]?.id ?? 'ask' },
      { from: 'llm', to: 'ask', slot: 'model' },
    ],
  );
}

const calling = (config: object, onError?: object) =>
  workflow([{ id: 'call', type: 'http', config, onError }], [{ from: 'begin', to: 'call' }]);

describeOnSqlite('whole runs that call out', (fresh) => {
  let app: App;
  let api: Client;
  beforeAll(async () => {
    app = await startApp({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' });
    api = await app.workspace();
  });
  afterAll(() => app.stop());

  it('keeps a budget under parallel calls, and uses most of it', async () => {
    let served = 0;
    const { config } = await fakeCompletions(({ max_tokens }) => {
      served += 5 + Number(max_tokens);
      return sleep(20, { usage: { prompt_tokens: 5, completion_tokens: max_tokens } });
    });
    const items = [...Array(50).keys()];
    const run = await api.runOnce(
      prompting({ ...config, maxTokens: 100 }, { prompt: 'Hi', budgetTokens: 1000 }, items),
    );
    expect([run.error.code, run.usage.totalTokens]).toEqual(['BUDGET_EXCEEDED', served]);
    expect(served).toBeGreaterThanOrEqual(700);
    expect(served).toBeLessThanOrEqual(1000);
  });

  it('refuses a dollar budget for a model with no price', async () => {
    const { config, calls } = await fakeCompletions();
    const run = await api.runOnce(prompting(config, { prompt: 'Hi', budgetUsd: 1 }));
    expect([run.error.code, calls]).toEqual(['PRICE_UNKNOWN', []]);
  });

  it("gives a fallback its own credential, and records neither model's key", async () => {
    await api.ok('PUT', '/credentials/SPARE', { type: 'secret', value: 'key-from-the-vault' });
    const busy = await fakeCompletions(() => ({
      status: 429,
      error: { message: 'key-in-the-file is over its limit' },
    }));
    const spare = await fakeCompletions();
    const models = [{ ...spare.config, apiKey: '${credential.SPARE}' }];
    const model = { ...busy.config, apiKey: 'key-in-the-file', models };
    const run = await api.runOnce(prompting(model, { prompt: 'Hi', directOutput: true }));
    expect([run.output, spare.calls[0]?.headers.authorization]).toEqual(['Hello', 'Bearer key-from-the-vault']);
    expect(JSON.stringify([run, await api.steps(run)])).not.toMatch(/key-(in|from)-the/);
  });

  it.each([
    ['json', '{"note": "x {{ $json.text }}"}', '{"note": "x a&b=\\"c\\""}'],
    ['json', '{{ $json }}', '{"text":"a&b=\\"c\\""}'],
    ['form', 'note={{ $json.text }}', 'note=a%26b%3D%22c%22'],
    ['text', 'x {{ $json.text }}', 'x a&b="c"'],
  ])('escapes a value for a %s body written as %s', async (bodyType, body, text) => {
    const { url, calls } = await serve((_, response) => sendJson(response, {}));
    await api.runOnce(calling({ method: 'POST', url, bodyType, body }), { text: 'a&b="c"' });
    expect(calls[0]?.text).toBe(text);
  });

  it('repeats a write that got no answer only if it is idempotent, and then under one key', async () => {
    const { url, calls } = await serve((_, response, count) => (count < 3 ? response.destroy() : response.end()));
    expect((await api.runOnce(calling({ method: 'POST', url }, { retries: 1 }))).error.code).toBe('OUTCOME_UNKNOWN');
    expect(calls).toHaveLength(1);
    const run = await api.runOnce(calling({ method: 'POST', url, idempotent: true }, { retries: 1 }));
    expect(run.status).toBe('succeeded');
    expect(calls[2]?.headers['idempotency-key']).toBe(calls[1]?.headers['idempotency-key'] ?? 'a key');
  });

  describeWithProgram('ollama', 'with real Ollama', (program) => {
    it("writes Ollama's own counts in the ledger", { timeout: 60_000 }, async ({ onTestFinished }) => {
      const { config, stop } = await startOllama(program);
      onTestFinished(stop);
      const run = await api.runOnce(prompting(config, { prompt: 'Hi {{ $json.name }}' }), { name: 'there' });
      expect(run.output.reply).toBe('Hello from the toy model.');

      const body = JSON.stringify({
        model: 'toy-chat',
        stream: false,
        messages: [{ role: 'user', content: 'Hi there' }],
      });
      const counts = await (await fetch(`${config.baseUrl}/api/chat`, { method: 'POST', body })).json();
      const rows = await app.server.platform.database.sql.query('SELECT * FROM "LedgerEntry" WHERE "runId" = ?', [
        run.id,
      ]);
      const tokens = { inputTokens: counts.prompt_eval_count, outputTokens: counts.eval_count };
      expect(rows).toMatchObject([{ provider: 'ollama', model: 'toy-chat', ...tokens, costNanos: 0, estimated: 0 }]);
    });
  });
});
