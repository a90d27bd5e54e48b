import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { chat, listModels, testModel } from '@/lib/ai';
import { runAiPrompt } from '@/lib/nodes/ai/ai-prompt/run';
import { fakeAnthropic } from '../support/fake-anthropic';
import { fakeOpenAi } from '../support/fake-openai';
import { fakeStep } from '../support/fake-step';
import { answering, PNG, saying, weather } from './requests';

describe.each([
  // 60 fresh tokens at $2 a million, 40 cached at $0.50 and 30 of output at $8.
  { name: 'OpenAI', start: fakeOpenAi, costNanos: 380_000, models: ['gpt-4o', 'o3'], cold: 'o3', signature: 'sealed' },
  // 50 fresh at $3, 40 read from the cache at $0.30, 10 written to it at $3.75 and 30 of output at $15.
  {
    name: 'Anthropic',
    start: fakeAnthropic,
    costNanos: 649_500,
    models: ['claude-sonnet-4-5'],
    cold: 'newest',
    signature: 'signed',
  },
])('$name', ({ start, costNanos, models, cold, signature }) => {
  it.each([false, true])('answers, and prices cached tokens (streaming: %s)', async (listening) => {
    const { step, settled, streamed } = fakeStep({ listening });
    const { reply } = await chat((await start()).config, { ...saying('Hi'), system: 'Be brief.' }, {}, step);
    expect([reply, streamed.reply]).toEqual(['Sunny.', listening ? ['Sun', 'ny.'] : []]);
    expect(settled()).toEqual([{ inputTokens: 100, outputTokens: 30, costNanos }]);
  });

  it.each([false, true])('calls a tool, and gets its signed reasoning back (streaming: %s)', async (listening) => {
    const [{ config, calls }, { step }] = [await start(), fakeStep({ listening })];
    const first = await chat(config, weather, {}, step);
    expect(first).toMatchObject({ finishReason: 'tool-calls', toolCalls: [{ input: { city: 'Paris' } }] });
    expect((await chat(config, answering(first), {}, step)).reply).toBe('Sunny.');
    expect(calls[1]?.text).toContain(signature);
  });

  it('takes a request for JSON, and an image', async () => {
    const { config, calls } = await start();
    await chat(config, { ...saying('Hi'), json: {} }, {}, fakeStep().step);
    await fakeStep({ model: config }).run(runAiPrompt, {
      prompt: '?',
      image: `data:;base64,${PNG.toString('base64')}`,
    });
    expect(calls.map(({ text }) => /Reply with JSON|image\/png/.exec(text)?.[0])).toEqual([
      'Reply with JSON',
      'image/png',
    ]);
  });

  it('leaves out a temperature that the model refuses, with a note', async () => {
    const { step, notes } = fakeStep();
    await chat({ ...(await start()).config, model: cold, temperature: 0.2 }, saying('Hi'), {}, step);
    expect(notes.temperature).toMatch(/not sent/);
  });

  it('keeps a wrong key out of the error, though the server repeats it', async () => {
    const [config, { step }] = [{ ...(await start()).config, apiKey: 'written-in-the-file' }, fakeStep()];
    await expect(testModel(config, step)).rejects.toThrow(/401\. Check the API key.*\[secret\]$/);
    await expect(listModels(config, step)).rejects.toThrow(/401\. Check the API key.*\[secret\]$/);
  });

  it("never sends anything from the operator's environment", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['OPENAI_API_KEY', 'OPENAI_ORG_ID', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN']) {
      vi.stubEnv(name, 'of-the-operator');
    }
    const [{ config, calls }, { step }] = [await start(), fakeStep()];
    const keyless = { ...config, apiKey: undefined };
    await Promise.allSettled([testModel(keyless, step), listModels(keyless, step)]);
    expect(calls).toHaveLength(2);
    expect(JSON.stringify(calls)).not.toContain('of-the-operator');
  });

  it('lists its models', async () => {
    expect(await listModels((await start()).config, fakeStep().step)).toEqual(models);
  });
});

it('falls back when Anthropic reports an overload inside a stream', async () => {
  const [{ config }, { step, settled }] = [await fakeAnthropic(), fakeStep({ listening: true })];
  const result = await chat({ ...config, model: 'overloaded', models: [config.model] }, saying('Hi'), {}, step);
  expect([result.reply, settled()[0]]).toEqual(['Sunny.', 'lost']);
});

it('does not ask OpenAI for fewer tokens than it allows', async () => {
  const [{ config, calls }, { step, settled }] = [await fakeOpenAi(), fakeStep({ grant: 15 })];
  await expect(chat(config, saying('Hi'), {}, step)).rejects.toMatchObject({ code: 'BUDGET_EXCEEDED' });
  expect([calls, settled()]).toEqual([[], ['refused']]);
});
