import fc from 'fast-check';
import { expect, it } from 'vitest';
import { accessOf, type Provider } from './endpoint';
import { listedTariff } from './prices';

const tariff = (provider: Provider, model: string, baseUrl?: string) =>
  listedTariff(accessOf({ provider, baseUrl }), model);
const cost = async (...names: Parameters<typeof tariff>) =>
  (await tariff(...names))?.costNanos({ input: 1000, output: 100 }) ?? null;

it('prices a compatible endpoint only where its host names the seller', async () => {
  expect(await cost('generic-url', 'gpt-4o', 'https://api.openai.com/v1')).toBe(3_500_000);
  expect(await cost('generic-url', 'gpt-4o', 'https://llm.example.com/v1')).toBeNull();
});

it('counts local Ollama as free, and nothing unknown', async () => {
  expect(await cost('ollama', 'qwen3')).toBe(0);
  expect(await cost('ollama', 'gpt-oss:120b-cloud')).toBeNull();
  expect(await cost('ollama-cloud', 'qwen3')).toBeNull();
  expect(await cost('openai', 'unheard-of')).toBeNull();
});

it.each([
  ['anthropic', 'claude-sonnet-4-5', undefined],
  ['openai', 'gpt-5.4', undefined],
  ['generic-url', 'sonar', 'https://api.perplexity.ai'],
  ['generic-url', 'gemini-2.5-pro', 'https://generativelanguage.googleapis.com/v1beta/openai'],
] as const)('never charges more than it reserved, for %s %s', async (provider, model, baseUrl) => {
  const listed = (await tariff(provider, model, baseUrl)) ?? expect.fail('The model is not in the table');
  const count = fc.nat(150_000);
  const property = fc.property(count, count, count, count, (fresh, cacheRead, cacheWrite, output) => {
    const input = fresh + cacheRead + cacheWrite;
    const { fixedNanos, inputTokenNanos, outputTokenNanos } = listed.ceiling(input);
    const reserved = Math.ceil(fixedNanos + input * inputTokenNanos + output * outputTokenNanos);
    expect(listed.costNanos({ input, output, cacheRead, cacheWrite })).toBeLessThanOrEqual(reserved);
  });
  fc.assert(property, { seed: 1 });
});
