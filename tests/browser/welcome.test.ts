import { afterEach, expect, it, onTestFinished } from 'vitest';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';
import { sendJson, serve } from '../support/loopback';
import { startOllama } from '../support/ollama';
import { describeWithProgram } from '../support/programs';
import { DESK, press } from './editor';

const START = 'Test it and start chatting';

/** Whatever the page asks of Ollama's default address goes to `standIn`, because this machine may have an Ollama. */
async function openGuide(site, standIn, options = DESK) {
  const page = await site.open('/workflows', options);
  await page.route(/\/models\/(list|test)$/, (route) => {
    const { model } = route.request().postDataJSON();
    const isDefault = model.provider === 'ollama' && !model.baseUrl;
    return route.continue({ postData: { model: isDefault ? { ...model, baseUrl: standIn } : model } });
  });
  await page.getByRole('link', { name: 'Set up a model' }).click();
  return page;
}

async function chat(page, message) {
  await page.waitForURL(/\/workflows\/\w+/);
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill(message);
  await page.keyboard.press('Enter');
}

const noOllama = () => serve((_, response) => response.destroy());

describeInBrowser(
  'the first-run guide',
  (site) => {
    const defaultModel = async () => (await site.api.ok('GET', '/workspace/default-model')).model;
    afterEach(() => site.api.ok('DELETE', '/workspace/default-model'));

    it('looks for Ollama by itself, says how to get a model, and offers one for chat first', async () => {
      const models = [];
      const ollama = await serve((_, response) => sendJson(response, { models }));
      const page = await openGuide(site, ollama.url, PHONE);
      await page.getByText('Ollama is running, but has no model yet').waitFor();
      await expectAccessible(page);
      models.push({ name: 'all-embed' }, { name: 'big:cloud' }, { name: 'talker' });
      await press(page, 'Look again');
      await page.getByText('Found Ollama, with 3 models').waitFor();
      expect(await page.getByRole('combobox', { name: 'Model' }).inputValue()).toBe('talker');
      await page.getByText('Free').waitFor();
    });

    describeWithProgram('ollama', 'with a real Ollama', (program) => {
      it('reaches a chat that answers', { timeout: 90_000 }, async () => {
        const ollama = await startOllama(program);
        onTestFinished(ollama.stop);
        const page = await openGuide(site, (await noOllama()).url);
        await page.getByText('Install Ollama').waitFor();
        await page.getByLabel('Address').fill(ollama.config.baseUrl);
        await page.keyboard.press('Enter');
        await press(page, START);
        await chat(page, 'Hello');
        const lastRun = async () => (await site.api.ok('GET', '/runs')).items[0]?.status;
        await expect.poll(lastRun, { timeout: 30_000 }).toBe('succeeded');
        expect(await defaultModel()).toEqual({ ...ollama.config, model: 'toy-chat:latest' });
      });
    });

    it('keeps a key only once it has worked, and only in the vault', async () => {
      const model = await fakeCompletions(() =>
        model.calls.at(-1).headers.authorization === 'Bearer sk-right' ? { say: 'At your service' } : { status: 401 },
      );
      const page = await openGuide(site, (await noOllama()).url, { ...DESK, colorScheme: 'dark' });
      async function tryKey(key) {
        await page.getByLabel('API key', { exact: true }).fill(key);
        await press(page, 'Connect');
        await page.getByRole('combobox', { name: 'Model' }).selectOption('b');
        await press(page, START);
      }
      await page.getByRole('radio', { name: 'OpenAI-compatible' }).check();
      await page.getByLabel('Base URL').fill(model.config.baseUrl);
      await tryKey('sk-wrong');
      await page.getByRole('alert').getByText('401').waitFor();
      await expectAccessible(page);
      expect([await defaultModel(), (await site.api.ok('GET', '/credentials')).items]).toEqual([null, []]);

      await tryKey('sk-right');
      await chat(page, 'Hello');
      await page.getByText('At your service').first().waitFor();
      const config = { ...model.config, model: 'b', apiKey: '${credential.MODEL_API_KEY}' };
      expect(await defaultModel()).toEqual(config);
      expect((await site.api.ok('GET', new URL(page.url()).pathname)).file.nodes[2].config).toEqual(config);
    });

    it('is offered until there is a default model, which Settings changes and removes', async () => {
      const model = await fakeCompletions();
      const page = await site.open('/settings', DESK);
      await page.getByLabel('Provider').selectOption('OpenAI-compatible');
      await press(page, 'Save');
      await page.getByRole('alert').getByText('Fill in "Base URL".').waitFor();
      await page.getByLabel('Base URL').fill(model.config.baseUrl);
      await press(page, 'Browse models');
      await page.getByRole('option', { name: 'a', exact: true }).click();
      await press(page, 'Save');
      await expect.poll(defaultModel).toEqual(model.config);
      await expectAccessible(page);

      const offer = page.getByRole('region', { name: 'Get started' });
      await page.getByRole('link', { name: 'Workflows' }).click();
      await page.getByRole('heading', { name: 'Workflows', exact: true }).waitFor();
      expect(await offer.count()).toBe(0);
      await page.goBack();
      await press(page, 'Remove the default');
      await expect.poll(defaultModel).toBe(null);
      await page.getByRole('link', { name: 'Workflows' }).click();
      await press(offer, 'Not now');
      await offer.waitFor({ state: 'detached' });
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
