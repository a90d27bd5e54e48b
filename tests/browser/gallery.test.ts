import { expect, it } from 'vitest';
import { fakeOllama } from '../gallery/fake-ollama';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { line, set } from '../support/flows';
import { until } from '../support/until';

describeInBrowser(
  'the gallery',
  (site) => {
    it('leads from an empty list to the demos, and adds them only once', async () => {
      for (const { id } of (await site.api.ok('GET', '/workflows')).items)
        await site.api.ok('DELETE', `/workflows/${id}`);
      const page = await site.open('/workflows');
      await page.getByRole('link', { name: 'Start from a template' }).waitFor();
      await page.getByRole('button', { name: 'Add the AI demos' }).click();
      await page.waitForURL('/workflows?folder=AI+demo');
      await page.getByRole('link', { name: 'RAG 2: retrieve and answer' }).waitFor();

      await page.getByRole('main').getByRole('link', { name: 'Templates' }).click();
      await page.getByRole('button', { name: 'Add the AI demos' }).click();
      await page.getByText('Nothing to add. Left 15 demos').first().waitFor();
      const { items } = await site.api.ok('GET', '/workflows');
      expect(items).toHaveLength(15);

      const model = await fakeOllama(() => 'billing');
      const { id } = items.find(({ name }) => name === 'Classify');
      const { file } = await site.api.ok('GET', `/workflows/${id}`);
      file.nodes.find(({ type }) => type === 'ai-model').config.baseUrl = model.url;
      await site.api.ok('PUT', `/workflows/${id}`, file);
      await page.goto(`/workflows/${id}`);
      await page.getByText('ollama pull qwen2.5:1.5b').waitFor();
      await page.getByRole('button', { name: 'Test run', exact: true }).click();
      await page.getByRole('button', { name: 'Run test' }).click();
      await page.getByRole('region', { name: 'Output' }).getByText('This goes to accounts.').first().waitFor();
      expect(model.chats[0].last.content).toContain('charged twice');
    });

    it('previews a template, asks for what it needs, and opens what it has made', async () => {
      const { config } = await fakeOllama(() => 'Hello');
      await site.api.ok('PUT', '/workspace/default-model', { model: config });
      await site.api.ok('PUT', '/credentials/SHOP', {
        type: 'bearer',
        value: 'shop-token',
        hosts: ['shop.example.com'],
      });
      const page = await site.open('/templates');
      await page.getByRole('button', { name: 'Website support agent' }).waitFor();
      await expectAccessible(page);
      await page.getByRole('button', { name: 'Website support agent' }).press('Enter');
      const dialog = page.getByRole('dialog');
      await dialog.getByText('Help a customer').waitFor();
      await dialog.getByText('the workspace’s default model').waitFor();
      await dialog.getByLabel('Shop API').fill('shop.example.com');
      await dialog.getByLabel('Shop credential').selectOption('SHOP');
      await dialog.getByRole('button', { name: 'Use this template' }).click();
      await dialog.getByRole('alert').getByText('begins with http').waitFor();
      await expectAccessible(page);

      await dialog.getByLabel('Shop API').fill('https://shop.example.com/api');
      await dialog.getByRole('button', { name: 'Use this template' }).click();
      await page.waitForURL(/\/workflows\/wf_/);
      await page.getByText('What to do next').waitFor();
      await site.api.ok('POST', `${new URL(page.url()).pathname}/publish`);
      expect((await site.api.ok('GET', '/stores')).items).toMatchObject([
        { name: 'Website support agent', model: { baseUrl: config.baseUrl, model: 'nomic-embed-text' } },
      ]);
    });

    it('opens a wide workflow at its beginning, large enough to read', async () => {
      const { id } = await site.api.ok('POST', '/workflows', line(Array.from({ length: 30 }, (_, n) => set(`n${n}`))));
      const page = await site.open(`/workflows/${id}`);
      const boxOf = (node) => page.locator(`.react-flow__node[data-id="${node}"]`).boundingBox();
      await until(async () => (await boxOf('begin')).width < 208, 'the first fit');
      expect((await boxOf('begin')).width).toBeGreaterThan(100);
      expect((await boxOf('begin')).x).toBeGreaterThan(0);
    });

    it('fits a phone, and shows both workflows of a template that has two', async () => {
      const page = await site.open('/templates', { ...PHONE, colorScheme: 'dark' });
      await page.getByRole('button', { name: 'Research report' }).click();
      await page.getByText('Add the sources').waitFor();
      await page.getByRole('radio', { name: 'Research assistant' }).click();
      await page.getByText('A request').waitFor();
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
