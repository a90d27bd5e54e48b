import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { runLookAtImage } from '@/lib/nodes/ai/look-at-image/run';
import { fakeAnthropic } from '../support/fake-anthropic';
import { fakeCompletions } from '../support/fake-completions';
import { fakeOpenAi } from '../support/fake-openai';
import { fakeStep } from '../support/fake-step';
import { PNG } from './requests';

const LARGE = Buffer.concat([PNG, randomBytes(1_000_001)]);

function looking(model) {
  const fake = fakeStep({ model });
  fake.saved.set('file_large', LARGE);
  return { ...fake, look: () => fake.run(runLookAtImage, { image: 'file_large', prompt: 'Żółw?' }) };
}

it.each([
  ['OpenAI', fakeOpenAi],
  ['Anthropic', fakeAnthropic],
  ['a compatible server', fakeCompletions],
])('a large picture reaches %s whole, and is never part of one JSON text here', async (_, start) => {
  const { config, calls } = await start();
  const stringify = vi.spyOn(JSON, 'stringify');
  onTestFinished(() => stringify.mockRestore());
  await looking(config).look();
  expect(Math.max(...stringify.mock.results.map(({ value }) => value?.length ?? 0))).toBeLessThan(10_000);
  const [{ text, headers }] = calls;
  expect(text.includes(`${LARGE.toString('base64')}"`)).toBe(true);
  expect(Number(headers['content-length'])).toBe(Buffer.byteLength(text));
});

it('the picture goes to the fallback too, when the first model is busy', async () => {
  const [busy, free] = [await fakeCompletions(() => ({ status: 503 })), await fakeCompletions()];
  await looking({ ...busy.config, models: [free.config] }).look();
  expect(free.calls[0].text.includes(LARGE.toString('base64'))).toBe(true);
});

it('a refusal or a cancellation that comes while the picture is being sent ends the call', async () => {
  const { config, server } = await fakeCompletions();
  server.removeAllListeners('request').once('request', (_, response) => response.writeHead(413).end('Too large'));
  await expect(looking(config).look()).rejects.toThrow('answered 413');
  const { look, cancel } = looking(config);
  server.once('request', () => cancel(new Error('Called off')));
  await expect(look()).rejects.toThrow('Called off');
});
