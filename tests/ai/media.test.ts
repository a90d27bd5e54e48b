import { expect, it } from 'vitest';
import { runAiImage } from '@/lib/nodes/ai/ai-image/run';
import { runAiSpeak } from '@/lib/nodes/ai/ai-speak/run';
import { runAiTranscribe } from '@/lib/nodes/ai/ai-transcribe/run';
import { until } from '../support/app';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { fakeMedia, PICTURE, spoken, wav } from '../support/fake-media';
import { fakeStep } from '../support/fake-step';
import { flow, line, node, withModel } from '../support/flows';
import { sendEvents, sendJson, serve } from '../support/loopback';
import { errorOf, latch, outputOf, scenario } from '../support/scenario';

const heard = ({ audio }) => String(Buffer.concat(audio.map((chunk) => Buffer.from(chunk, 'base64'))));

function listener(model) {
  const fake = fakeStep({ model, listening: true });
  return { ...fake, streamed: Object.assign(fake.streamed, { audio: [] }) };
}

async function hearing(model, content) {
  const fake = fakeStep({ model });
  await fake.run(runAiTranscribe, { audio: await fake.step.files.save('voice', 'text/plain', content) });
  return fake;
}

it.each([
  ['whisper-1', undefined, { inputTokens: 0, costNanos: 200_000 }],
  ['gpt-4o-transcribe', undefined, { inputTokens: 100, outputTokens: 1000, costNanos: 10_565_000 }],
  ['own', { usdPerMinute: 0.6 }, { costNanos: 20_000_000 }],
  ['own', undefined, { inputTokens: 100, costNanos: null }],
])('charges a transcript by %s as it is billed, within what was reserved', async (name, price, charge) => {
  const { settled, ledger } = await hearing({ ...(await fakeMedia()).config(name), price }, wav(2));
  expect(settled()).toMatchObject([charge]);
  expect(ledger[0].bound.price?.fixedNanos ?? 0).toBeGreaterThanOrEqual(charge.costNanos ?? 0);
});

it('reserves for all of a recording whose header understates it', async () => {
  const { ledger } = await hearing((await fakeMedia()).config('whisper-1'), wav(60, 1));
  expect(ledger[0].bound.price.fixedNanos).toBeGreaterThanOrEqual(6_000_000);
});

it('speaks all of a long text, split between sentences, and charges for each character', async () => {
  const { config, requests } = await fakeMedia();
  const { run, saved, settled } = fakeStep({ model: { ...config('tts-1'), price: { usdPerMillionCharacters: 15 } } });
  const text = 'This sentence has thirty-one. '.repeat(300);
  const { file } = await run(runAiSpeak, { text, voice: 'af_heart+af_sky' });
  expect(requests).toMatchObject(Array(5).fill({ input: expect.stringMatching(/\. $/), voice: 'af_heart+af_sky' }));
  expect(String(saved.get(file.id)).replaceAll('ID3', '')).toBe(text);
  expect(settled().reduce((sum, { costNanos }) => sum + costNanos, 0)).toBe(text.length * 15_000);
});

it('speaks a text that has many tokens for its characters', async () => {
  const { run, saved } = fakeStep({ model: (await fakeMedia()).config('gpt-4o-mini-tts') });
  const text = '水車は川の流れで回ります。'.repeat(300);
  const { file } = await run(runAiSpeak, { text });
  expect(String(saved.get(file.id)).replaceAll('ID3', '')).toBe(text);
});

it('hands on no transcript that the model cut short, and charges for it', async () => {
  const usage = { type: 'tokens', input_tokens: 9000, output_tokens: 2048 };
  const { config } = await fakeMedia((_, response) => !sendJson(response, { text: 'The first half', usage }));
  const { run, step, settled } = fakeStep({ model: config('gpt-4o-transcribe') });
  const audio = await step.files.save('voice', 'audio/wav', wav(2));
  await expect(run(runAiTranscribe, { audio })).rejects.toMatchObject({ code: 'REPLY_TOO_LONG' });
  expect(settled()).toMatchObject([{ outputTokens: 2048 }]);
});

it('has a long recording cut into chunks for the model that demands it', async () => {
  const { settled } = await hearing((await fakeMedia()).config('gpt-4o-transcribe-diarize'), wav(31));
  expect(settled()).toMatchObject([{ outputTokens: 1000 }]);
});

it('passes speech on before the provider has finished', async () => {
  const finish = latch();
  const { config } = await fakeMedia(async (_, response) => {
    response.write(spoken('Hel'));
    await finish;
    return response.end('lo');
  });
  const { run, streamed, settled } = listener(config('tts-1'));
  const speaking = run(runAiSpeak, { text: 'Hello' });
  await until(() => streamed.audio.length, 'the first sound');
  finish.open();
  await speaking;
  expect([heard(streamed), settled()]).toEqual(['ID3Hello', ['lost']]);
});

it('reads the token count of speech from its events', async () => {
  const { run, streamed, settled } = listener((await fakeMedia()).config('gpt-4o-mini-tts'));
  await run(runAiSpeak, { text: 'Hello' });
  expect(heard(streamed)).toBe('ID3Hello');
  expect(settled()).toEqual([{ inputTokens: 100, outputTokens: 1000, costNanos: 12_060_000 }]);
});

it('keeps no speech that broke off, and counts the call as lost', async () => {
  const { config } = await fakeMedia((_, response) => {
    sendEvents(response, [{ type: 'speech.audio.delta', audio: spoken('He').toString('base64') }]);
    return response.end();
  });
  const { run, saved, settled } = fakeStep({ model: config('gpt-4o-mini-tts') });
  await expect(run(runAiSpeak, { text: 'Hello' })).rejects.toMatchObject({ code: 'CONNECTION_LOST' });
  expect([saved.size, settled()]).toEqual([0, ['lost']]);
});

it('tries each model of the chain once, after a 5xx or a timeout and not after a 400', async () => {
  const { config, requests } = await fakeMedia((model, response) => {
    if (/^\d+$/.test(model)) sendJson(response, { error: { message: 'Gateway timeout' } }, Number(model));
    return model !== 'gpt-image-1';
  });
  const models = [{ ...config('silent'), timeoutSeconds: 0.3 }, 'gpt-image-1'];
  const { run, settled } = fakeStep({ model: { ...config('504'), models } });
  await run(runAiImage, { prompt: 'A mill' });
  expect(requests.map(({ model }) => model)).toEqual(['504', 'silent', 'gpt-image-1']);
  expect(settled()).toEqual(['refused', 'lost', { inputTokens: 100, outputTokens: 1000, costNanos: 40_500_000 }]);

  const refused = fakeStep({ model: { ...config('400'), models } }).run(runAiImage, { prompt: 'A mill' });
  await expect(refused).rejects.toMatchObject({ code: 'MODEL_ERROR', transient: false });
  expect(requests).toHaveLength(4);
});

it('fetches a picture that comes as a URL, without the key', async () => {
  const host = await serve((_, response) => response.end(PICTURE));
  const { config } = await fakeMedia((_, response) => !sendJson(response, { data: [{ url: host.url }] }));
  const { file } = await fakeStep({ model: config('own') }).run(runAiImage, { prompt: 'A mill' });
  expect([file.mediaType, host.calls[0].headers.authorization]).toEqual(['image/png', undefined]);
});

describeOnSqlite('runs with sound and pictures', (fresh) => {
  it('transcribes the attachment, speaks the transcript and plays it, with nothing to fill in', async () => {
    const [{ api }, { config }] = [await scenario(fresh), await fakeMedia()];
    const steps = [node('hear', 'ai-transcribe'), node('say', 'ai-speak'), node('play', 'play-audio')];
    const models = [node('ear', 'ai-model', config('whisper-1')), node('mouth', 'ai-model', config('tts-1'))];
    const workflow = flow([...steps, ...models], 'begin>hear hear>say say>play ear>hear@model mouth>say@model');
    const { id } = await api.upload('blob', wav(2));
    const { file } = outputOf(await api.runOnce(workflow, { attachment: id }));
    expect(file.mediaType).toBe('audio/mpeg');
    expect(await (await api.send('GET', `/files/${file.id}`)).text()).toBe('ID3Good morning.');
    expect(errorOf(await api.runOnce(workflow, {})).message).toMatch(/No file came in/);
  });

  it('draws a picture, shows it and looks at it', async () => {
    const [{ api }, { config }, eye] = [await scenario(fresh), await fakeMedia(), await fakeCompletions()];
    const nodes = [
      node('draw', 'ai-image', { prompt: 'A mill' }),
      node('show', 'show-image', { caption: 'Drawn' }),
      node('look', 'look-at-image'),
      node('hand', 'ai-model', config('gpt-image-1')),
      node('eye', 'ai-model', eye.config),
    ];
    const run = await api.runOnce(flow(nodes, 'begin>draw draw>show show>look hand>draw@model eye>look@model'));
    expect(outputOf(run).reply).toBe('Hello');
    expect(eye.calls[0].text).toContain(PICTURE.toString('base64'));
    const shown = (await api.steps(run)).find((step) => step.node === 'show');
    expect(shown.output).toMatchObject({ file: { mediaType: 'image/png' }, caption: 'Drawn' });
  });

  it('judges a file by its content, not by its declared type', async () => {
    const { api } = await scenario(fresh);
    const show = async (type, ...file) =>
      api.runOnce(line([node('show', type)]), { attachment: await api.upload(...file) });
    expect(outputOf(await show('show-image', 'a', PICTURE)).file.mediaType).toBe('image/png');
    expect(errorOf(await show('show-image', 'a.png', '<svg/>', 'image/png')).code).toBe('INVALID_IMAGE');
    expect(errorOf(await show('play-audio', 'a.mp3', PICTURE, 'audio/mpeg')).code).toBe('INVALID_AUDIO');
    const named = await api.runOnce(line([node('show', 'show-image', { file: 'photo' })]));
    expect(errorOf(named).message).toContain('neither a file nor the id of one');
  });

  it('draws no more pictures side by side than the budget pays for', async () => {
    const [{ api }, { config, requests }] = [await scenario(fresh), await fakeMedia()];
    const nodes = [
      node('each', 'for-each', { items: [...Array(10).keys()], concurrency: 10, onItemError: 'continue' }),
      node('draw', 'ai-image', { prompt: 'A mill', budgetUsd: 0.13 }, { parent: 'each' }),
      node('llm', 'ai-model', { ...config('own'), price: { usdPerImage: 0.04 } }),
    ];
    const run = await api.runOnce(flow(nodes, 'begin>each llm>draw@model'));
    expect([requests.length, run.usage.costUsd]).toEqual([3, 0.12]);
    expect(outputOf(run).items.filter(({ error }) => error?.code === 'BUDGET_EXCEEDED')).toHaveLength(7);
  });

  it('sends nothing under a dollar budget with no price, or a token budget that may not hold', async () => {
    const [{ api }, { config, calls }] = [await scenario(fresh), await fakeMedia()];
    const say = (budget) => api.runOnce(withModel(node('say', 'ai-speak', { text: 'Hi', ...budget }), config('tts-1')));
    expect(errorOf(await say({ budgetUsd: 1 })).code).toBe('PRICE_UNKNOWN');
    expect(errorOf(await say({ budgetTokens: 10 })).code).toBe('BUDGET_EXCEEDED');
    expect(calls).toEqual([]);
    expect((await say({})).usage.costUsd).toBeNull();
  });
});
