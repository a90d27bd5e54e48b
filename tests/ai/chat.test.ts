import { describe, expect, it } from 'vitest';
import { chat } from '@/lib/ai';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { fakeStep } from '../support/fake-step';
import { sendEvents } from '../support/loopback';
import { saying, weather } from './requests';

const hi = saying('Hi');
const charge = { inputTokens: 10, outputTokens: 5, costNanos: null };

describe('fallbacks', () => {
  it('moves on after a 429, a 5xx and a timeout, and settles each call once', async () => {
    const { config, requests } = await fakeCompletions(
      ({ model }) => ({ a: { status: 429 }, b: { status: 500 } })[model],
    );
    const other = await fakeCompletions();
    const { step, settled } = fakeStep();
    const models = ['b', { ...config, model: 'silent', timeoutSeconds: 1 }, { ...other.config, model: 'z' }];
    expect(await chat({ ...config, apiKey: 'first-key', models }, hi, {}, step)).toMatchObject({ model: 'z' });
    expect(requests.map(({ model }) => model)).toEqual(['a', 'b', 'silent']);
    expect(settled()).toEqual(['refused', 'refused', 'lost', charge]);
    expect(other.calls[0]?.headers.authorization).toBeUndefined();
  });

  it('stops at any other error', async () => {
    const { config, requests } = await fakeCompletions(() => ({ status: 404 }));
    const asked = chat({ ...config, models: ['b'] }, hi, {}, fakeStep().step);
    await expect(asked).rejects.toMatchObject({ code: 'MODEL_ERROR', transient: false });
    expect(requests).toHaveLength(1);
  });

  it('charges nothing for a server that is down', async () => {
    const { config, stop } = await fakeCompletions();
    await stop();
    const { step, settled } = fakeStep();
    const asked = chat({ ...config, models: ['b'] }, hi, {}, step);
    await expect(asked).rejects.toMatchObject({ code: 'CONNECTION_FAILED', transient: true });
    expect(settled()).toEqual(['refused']);
  });

  it('passes Retry-After on when the chain is spent', async () => {
    const { config } = await fakeCompletions(({ model }) => ({
      status: 429,
      headers: { 'retry-after': model.length },
    }));
    const asked = chat({ ...config, models: ['bbb'] }, hi, {}, fakeStep().step);
    await expect(asked).rejects.toMatchObject({ transient: true, retryAfterMs: 3000 });
  });

  it('does not expect an empty account to heal', async () => {
    const { config } = await fakeCompletions(() => ({ status: 429, error: { type: 'insufficient_quota' } }));
    await expect(chat(config, hi, {}, fakeStep().step)).rejects.toMatchObject({ transient: false });
  });
});

describe('metering', () => {
  it('reserves a token for every byte, and sends the cap that it is granted', async () => {
    const { config, requests } = await fakeCompletions();
    const { step, ledger } = fakeStep({ grant: 7 });
    const price = { inputUsdPerMillion: 0.1, outputUsdPerMillion: 2 };
    const { usage } = await chat({ ...config, price }, saying('字'.repeat(1000)), {}, step);
    expect(ledger[0]?.bound.inputTokens).toBeGreaterThan(3000);
    expect(requests[0]?.max_tokens).toBe(7);
    expect(usage).toEqual({ inputTokens: 10, outputTokens: 5, totalTokens: 15, costUsd: 0.000011 });
  });

  it.each([null, {}])('records a call whose usage is %j as lost', async (usage) => {
    const { config } = await fakeCompletions(() => ({ usage }));
    const { step, settled } = fakeStep();
    expect((await chat(config, hi, {}, step)).reply).toBe('Hello');
    expect(settled()).toEqual(['lost']);
  });

  it('charges nothing for a call that fails inside Millrace before it is sent', async () => {
    const [{ config, calls }, { step, settled }] = [await fakeCompletions(), fakeStep()];
    const messages = [{ role: 'narrator', content: [] }] as never;
    await expect(chat(config, { messages }, {}, step)).rejects.toThrow(/narrator/);
    expect([settled(), calls]).toEqual([['refused'], []]);
  });

  it('counts reasoning that shows only in the total', async () => {
    const { config } = await fakeCompletions(() => ({
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 95 },
    }));
    expect((await chat(config, hi, {}, fakeStep().step)).usage.outputTokens).toBe(85);
  });

  it('records a cancelled call as lost, and tries no fallback', async () => {
    const [{ step, settled, cancel }, reason] = [fakeStep(), new Error('Cancelled')];
    const { config } = await fakeCompletions(() => void cancel(reason));
    await expect(chat({ ...config, models: ['b'] }, hi, {}, step)).rejects.toBe(reason);
    expect(settled()).toEqual(['lost']);
  });

  it('blames the budget when its cap leaves no room after thinking', async () => {
    const { config } = await fakeCompletions(() => ({ say: '<think>Well', finish: 'length' }));
    await expect(chat(config, hi, {}, fakeStep({ grant: 5 }).step)).rejects.toMatchObject({ code: 'BUDGET_EXCEEDED' });
  });
});

describe('streaming', () => {
  it('streams only for a listener, with reasoning apart', async () => {
    const { config, requests } = await fakeCompletions(() => ({ say: '<think>Hmm</think>\nHello there' }));
    const { step, streamed } = fakeStep({ listening: true });
    expect(await chat(config, hi, {}, step)).toEqual(await chat(config, hi, {}, fakeStep().step));
    expect(requests.map(({ stream }) => stream)).toEqual([true, undefined]);
    expect([streamed.reply.join(''), streamed.reasoning.join('')]).toEqual(['Hello there', 'Hmm']);
  });

  it.each([
    ['ends', 'end'],
    ['is cut', 'destroy'],
  ] as const)('shows tokens at once, and fails if the stream then %s early', async (_, ending) => {
    const { step, streamed, settled } = fakeStep({ listening: true });
    const { config } = await fakeCompletions((_, response) => {
      sendEvents(response, [chunk({ content: 'Hel' })]);
      step.stream = (_, text) => streamed.reply.push(text) && response[ending]();
      return undefined;
    });
    await expect(chat(config, hi, {}, step)).rejects.toMatchObject({ code: 'CONNECTION_LOST', transient: true });
    expect([streamed.reply, settled()]).toEqual([['Hel'], ['lost']]);
  });

  it('takes the plain answer of a server that ignores the request to stream', async () => {
    const { config } = await fakeCompletions(() => ({ plain: true }));
    const { step, settled } = fakeStep({ listening: true });
    expect((await chat(config, hi, {}, step)).reply).toBe('Hello');
    expect(settled()).toEqual([charge]);
  });
});

it.each(['stream', 'temperature', 'response_format'])('does without %s once a model has refused it', async (option) => {
  const refusal = { status: 400, error: { message: `'${option}' is not supported` } };
  const { config } = await fakeCompletions((request) => (option in request ? refusal : {}));
  const { step, settled, notes } = fakeStep({ listening: true });
  for (const _ of [1, 2]) await chat({ ...config, temperature: 0.2 }, { ...hi, json: {} }, {}, step);
  expect(settled()).toEqual(['refused', charge, charge]);
  expect('temperature' in notes).toBe(option === 'temperature');
});

it('keeps sending an option that an error only mentioned', async () => {
  const error = { message: "Invalid schema for function 'get_temperature'" };
  const { config, requests } = await fakeCompletions(({ tools }) => (tools ? { status: 400, error } : {}));
  const [model, { step }] = [{ ...config, temperature: 0 }, fakeStep()];
  await expect(chat(model, weather, {}, step)).rejects.toThrow(/Invalid schema/);
  await chat(model, hi, {}, step);
  expect(requests.at(-1)?.temperature).toBe(0);
});

it.each([
  { message: 'Please adjust your input.', code: 'context_length_exceeded' },
  { message: 'prompt is too long: 208310 tokens > 200000 maximum' },
])('knows %j for a prompt that is too long', async (error) => {
  const { config } = await fakeCompletions(() => ({ status: 400, error }));
  await expect(chat(config, hi, {}, fakeStep().step)).rejects.toMatchObject({ code: 'PROMPT_TOO_LONG' });
});

it('says so when the address does not speak the protocol', async () => {
  const { config } = await fakeCompletions((_, response) => void response.end('<html>'));
  await expect(chat(config, hi, {}, fakeStep().step)).rejects.toThrow(/Check the provider and the Base URL/);
});
