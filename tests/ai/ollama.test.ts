import { afterAll, beforeAll, expect, it } from 'vitest';
import { chat, listModels, testModel } from '@/lib/ai';
import { runAiPrompt } from '@/lib/nodes/ai/ai-prompt/run';
import { fakeStep } from '../support/fake-step';
import { serve } from '../support/loopback';
import { startOllama } from '../support/ollama';
import { describeWithProgram } from '../support/programs';
import { TOY_CONTEXT } from '../support/toy-models';
import { answering, saying, weather } from './requests';

const GREETING = 'Hello from the toy model.';

describeWithProgram('ollama', 'real Ollama', (program) => {
  let ollama: Awaited<ReturnType<typeof startOllama>>;
  beforeAll(async () => {
    ollama = await startOllama(program);
  }, 60_000);
  afterAll(() => ollama?.stop());

  it('answers for free, with its thinking kept apart', async () => {
    const { run, notes } = fakeStep({ model: ollama.config });
    const output = await run(runAiPrompt, { prompt: 'Hi' });
    expect(output).toMatchObject({ reply: GREETING, finishReason: 'stop', usage: { outputTokens: 9, costUsd: 0 } });
    expect(notes).toEqual({ prompt: 'Hi', model: 'toy-chat', reasoning: 'Pondering.' });
  });

  it('streams', async () => {
    const { step, streamed } = fakeStep({ listening: true });
    expect((await chat(ollama.config, saying('Hi'), {}, step)).reply).toBe(GREETING);
    expect(streamed).toEqual({ reply: ['Hello', ' from', ' the', ' toy', ' model.'], reasoning: ['Pondering.'] });
  });

  it('keeps to JSON, and to a schema', async () => {
    const { run, step } = fakeStep({ model: { ...ollama.config, maxTokens: 200 } });
    expect((await run(runAiPrompt, { prompt: 'Hi', json: true })).replyJson).toBeTypeOf('object');
    const json = { schema: { type: 'object' as const, properties: { a: { enum: ['x'] } }, required: ['a'] } };
    expect(JSON.parse((await chat(ollama.config, { ...saying('Hi'), json }, {}, step)).reply)).toEqual({ a: 'x' });
  });

  it('stops at the output cap', async () => {
    const result = await chat({ ...ollama.config, maxTokens: 5 }, saying('loop'), {}, fakeStep().step);
    expect(result).toMatchObject({ finishReason: 'length', usage: { outputTokens: 5 } });
  });

  it('fails when thinking uses the whole cap', async () => {
    const asked = chat({ ...ollama.config, maxTokens: 2 }, saying('Hi'), {}, fakeStep().step);
    await expect(asked).rejects.toMatchObject({ code: 'EMPTY_REPLY' });
  });

  it.each([false, true])('calls a tool and reads its result (streaming: %s)', async (listening) => {
    const { step } = fakeStep({ listening });
    const first = await chat(ollama.config, weather, {}, step);
    expect(first).toMatchObject({ finishReason: 'tool-calls', toolCalls: [{ input: { city: 'Paris' } }] });
    expect((await chat(ollama.config, answering(first), {}, step)).reply).toBe('Sunny.');
  });

  it('obeys the cap in the other dialects too', async () => {
    const { baseUrl, model } = ollama.config;
    const dialects = [
      { provider: 'generic-url', baseUrl: `${baseUrl}/v1` },
      { provider: 'openai', baseUrl: `${baseUrl}/v1` },
      { provider: 'anthropic', baseUrl },
    ] as const;
    for (const dialect of dialects) {
      for (const listening of [false, true]) {
        const { step } = fakeStep({ listening });
        const { reply, usage } = await chat({ ...dialect, model, maxTokens: 16 }, saying('loop'), {}, step);
        expect([reply, usage.outputTokens], dialect.provider).toEqual([' again'.repeat(16), 16]);
      }
    }
  });

  it('lists its models, passes the test call, and names a model that it lacks', async () => {
    const { step } = fakeStep();
    expect(await listModels(ollama.config, step)).toEqual(['toy-chat:latest']);
    expect(await testModel(ollama.config, step)).toHaveProperty('milliseconds');
    await expect(testModel({ ...ollama.config, model: 'absent' }, step)).rejects.toThrow(/404.*'absent' not found/);
  });

  it('reads all of a long prompt, within the tokens that were reserved', async () => {
    const { step, ledger } = fakeStep();
    const { usage } = await chat(ollama.config, saying('x'.repeat(8500)), {}, step);
    expect(usage.inputTokens).toBeGreaterThan(8500);
    expect(usage.inputTokens).toBeLessThanOrEqual(ledger[0]?.bound.inputTokens ?? 0);
  });

  it("reserves the text that a model's Modelfile adds to every prompt", async () => {
    const { baseUrl, model: from } = ollama.config;
    const messages = [{ role: 'user', content: 'y'.repeat(1000) }];
    const body = JSON.stringify({ model: 'wordy', from, system: 'x'.repeat(3000), messages, stream: false });
    await (await fetch(`${baseUrl}/api/create`, { method: 'POST', body })).text();
    const { step, ledger } = fakeStep();
    const { usage } = await chat({ ...ollama.config, model: 'wordy' }, saying('Hi'), {}, step);
    expect(usage.inputTokens).toBeGreaterThan(4000);
    expect(usage.inputTokens).toBeLessThanOrEqual(ledger[0]?.bound.inputTokens ?? 0);
  });

  it('refuses a prompt that the model cannot hold', async () => {
    const { step, settled } = fakeStep();
    const asked = chat(ollama.config, saying('x'.repeat(TOY_CONTEXT + 1)), {}, step);
    await expect(asked).rejects.toMatchObject({ code: 'PROMPT_TOO_LONG', transient: false });
    expect(settled()).toEqual(['refused']);
  });
});

const scripted = (lines: object[]) =>
  serve((_, response) => response.end(lines.map((line) => JSON.stringify(line)).join('\n')));
const done = { message: { content: '{}' }, done: true, prompt_eval_count: 3, eval_count: 1 };

it('does not shrink the context again, which would reload the model', async () => {
  const [{ url, calls }, { step }] = [await scripted([done]), fakeStep()];
  for (const length of [1, 900, 30_000, 1]) {
    await chat({ provider: 'ollama', baseUrl: url, model: 'm' }, saying('x'.repeat(length)), {}, step);
  }
  expect(calls.slice(1).map(({ text }) => JSON.parse(text).options.num_ctx)).toEqual([8192, 8192, 16_384, 16_384]);
});

it('sends the cloud a key and no format', async () => {
  const { url, calls } = await scripted([done]);
  const model = { provider: 'ollama-cloud', baseUrl: `${url}/api/`, model: 'm', apiKey: 'cloud-key' };
  expect(await fakeStep({ model }).run(runAiPrompt, { prompt: 'Hi', json: true })).toMatchObject({
    usage: { costUsd: null },
  });
  expect(calls[0]).toMatchObject({ url: '/api/chat', headers: { authorization: 'Bearer cloud-key' } });
  expect(JSON.parse(calls[0]?.text ?? '')).not.toHaveProperty('format');
});

it('fails on an error line inside a stream', async () => {
  const { url } = await scripted([{ message: { content: 'Hel' } }, { error: 'The runner stopped' }]);
  const { step, settled } = fakeStep({ listening: true });
  await expect(chat({ provider: 'ollama', baseUrl: url, model: 'm' }, saying('Hi'), {}, step)).rejects.toThrow(
    /runner stopped/,
  );
  expect(settled()).toEqual(['lost']);
});
