import { afterAll, beforeAll, expect, it } from 'vitest';
import { runAiEmbeddings } from '@/lib/nodes/knowledge/ai-embeddings/run';
import { fakeStep } from '../support/fake-step';
import { startOllama } from '../support/ollama';
import { describeWithProgram } from '../support/programs';
import { service } from '../support/scenario';
import { fakeEmbedder, vectorFor } from './fake-embedder';
import { word } from './stores';

const embedding = (model, texts) => fakeStep({ model }).run(runAiEmbeddings, { texts });
const words = (count) => Array.from({ length: count }, (_, n) => word(n));

it("keeps each request within OpenAI's limit on tokens, at the listed price", async () => {
  const { config, calls } = await fakeEmbedder();
  const { run, settled } = fakeStep({ model: { ...config, provider: 'openai', model: 'text-embedding-3-small' } });
  await run(runAiEmbeddings, { texts: words(100).map((one) => one.padEnd(8000)) });
  expect(calls).toHaveLength(3);
  expect(settled().reduce((sum, { costNanos }) => sum + costNanos, 0)).toBe(800_000 * 20);
});

it('finds the batch size of a server that takes few, and keeps the order', async () => {
  const { config, embedded } = await fakeEmbedder({ mostInputs: 10 });
  const { embeddings } = await embedding(config, words(300));
  expect([embeddings, embedded.length]).toEqual([words(300).map((one) => [...vectorFor(one)]), 300]);
});

it('names the one text that is too long', async () => {
  const { config } = await fakeEmbedder();
  await expect(embedding(config, words(50).with(36, 'x'.repeat(9000)))).rejects.toThrow(
    /maximum context.*text 37, of 9000 characters/,
  );
});

it('falls back only to another server of the same model', async () => {
  const [down, other, same] = [await fakeEmbedder({ before: () => 503 }), await fakeEmbedder(), await fakeEmbedder()];
  await embedding({ ...down.config, models: ['newer', { ...other.config, model: 'newer' }, same.config] }, 'one');
  expect([down.calls.length, other.embedded, same.embedded]).toEqual([1, [], ['one']]);
});

it.each([
  ['too few', [{ embedding: [1] }]],
  ['all zeros', [{ embedding: [1] }, { embedding: [0] }]],
  ['of two lengths', [{ embedding: [1] }, { embedding: [1, 2] }]],
  ['not numbers', [{ embedding: [1] }, { embedding: [null] }]],
  [
    'for one text twice',
    [
      { index: 0, embedding: [1] },
      { index: 0, embedding: [1] },
    ],
  ],
])('refuses vectors that are %s, and still records what they cost', async (_, data) => {
  const { url } = await service(() => ({ body: { data, usage: { prompt_tokens: 4 } } }));
  const { run, settled } = fakeStep({ model: { provider: 'generic-url', baseUrl: url, model: 'm' } });
  await expect(run(runAiEmbeddings, { texts: ['a', 'b'] })).rejects.toMatchObject({ code: 'MODEL_ERROR' });
  expect(settled()).toMatchObject([{ inputTokens: 4 }]);
});

describeWithProgram('ollama', 'real Ollama', (program) => {
  let ollama;
  beforeAll(async () => {
    ollama = await startOllama(program, 'toy-embed');
  }, 60_000);
  afterAll(() => ollama?.stop());

  it('embeds for free, within what was reserved', async () => {
    const { run, ledger } = fakeStep({ model: ollama.config });
    const { embeddings, dimensions } = await run(runAiEmbeddings, { texts: [...words(69), word(0)] });
    expect([embeddings.length, dimensions, ledger.length]).toEqual([70, 64, 2]);
    expect(embeddings[69]).toEqual(embeddings[0].map((value) => expect.closeTo(value, 4)));
    for (const { bound, outcomes } of ledger) {
      expect(outcomes).toMatchObject([{ costNanos: 0 }]);
      expect(outcomes[0].inputTokens).toBeLessThanOrEqual(bound.inputTokens);
    }
  }, 30_000);

  it('refuses a text that it would have cut', async () => {
    await expect(embedding(ollama.config, ['short', 'x'.repeat(2000)])).rejects.toThrow(
      /context length.*text 2, of 2000/,
    );
  }, 30_000);
});
