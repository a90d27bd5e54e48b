import { expect, it } from 'vitest';
import { PNG } from '@/tests/ai/requests';
import { fakeCompletions } from '@/tests/support/fake-completions';
import { fakeStep } from '@/tests/support/fake-step';
import { serve } from '@/tests/support/loopback';
import { runAiPrompt } from './run';

async function askForJson(say: string, finish?: string) {
  const { config } = await fakeCompletions(() => ({ say, finish }));
  return fakeStep({ model: config }).run(runAiPrompt, { prompt: 'Hi', json: true });
}

it('reads JSON from the answer, not from the reasoning', async () => {
  const output = await askForJson('<think>maybe {"n":1}</think>```json\n{"n":2}\n```');
  expect(output).toMatchObject({ reply: '{"n":2}', replyJson: { n: 2 } });
});

it('fails on a reply that is not JSON, and retries it only if it was whole', async () => {
  await expect(askForJson('Sorry.')).rejects.toMatchObject({ code: 'INVALID_REPLY', transient: true });
  await expect(askForJson('{"a": [1', 'length')).rejects.toMatchObject({ code: 'INVALID_REPLY', transient: false });
});

it('shows the model an image from a URL, a data URL, a file or its id', async () => {
  const { config, calls } = await fakeCompletions();
  const { url } = await serve((_, response) => response.end(PNG));
  const { run, step } = fakeStep({ model: config });
  const file = await step.files.save('picture', 'application/octet-stream', PNG);
  const dataUrl = `data:image/png;base64,${PNG.toString('base64')}`;
  for (const image of [url, dataUrl, file, file.id, null]) await run(runAiPrompt, { prompt: '?', image });
  expect(calls.map(({ text }) => text.includes(dataUrl))).toEqual([true, true, true, true, false]);
});

it('refuses what is not a picture before it calls the model', async () => {
  const { config, calls } = await fakeCompletions();
  const asked = fakeStep({ model: config }).run(runAiPrompt, { prompt: '?', image: 'data:image/png;base64,AAAA' });
  await expect(asked).rejects.toMatchObject({ code: 'INVALID_IMAGE' });
  expect(calls).toEqual([]);
});
