import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { describeInBrowser, OPERATOR } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';
import { sendJson, serve } from '../support/loopback';
import { card, DESK, inspector, pickFromMenu, port, press, type } from './editor';

async function draw(page, modelUrl, shopUrl) {
  await card(page, 'begin').click();
  await press(page, 'Add to Variables');
  await page.keyboard.type('topic');

  await page.getByRole('option', { name: 'AI Prompt' }).click();
  await type(page, 'Prompt', 'Write about {{ topic }}');
  expect(await page.getByRole('button', { name: 'Publish' }).isDisabled()).toBe(true);

  const { x, y } = await card(page, 'ai_prompt').boundingBox();
  const canvas = await page.getByRole('application').boundingBox();
  await page
    .getByRole('option', { name: 'AI Model' })
    .dragTo(page.getByRole('application'), { targetPosition: { x: x - canvas.x + 100, y: y - canvas.y + 190 } });
  await port(page, 'ai_model', 'slot:model').dragTo(port(page, 'ai_prompt', 'slot:model'));
  await inspector(page).getByLabel('Provider').selectOption('generic-url');
  await type(page, 'Model', 'writer');
  await type(page, 'Base URL', modelUrl);
  await inspector(page).getByRole('button', { name: 'More options' }).click();
  await type(page, 'Input', '2000');
  await type(page, 'Output', '8000');

  await port(page, 'ai_prompt', 'port:out').click();
  await pickFromMenu(page, 'Condition');
  await type(page, 'When', 'ai_prompt.reply.length > 3');

  await page.keyboard.press('Escape');
  await page.keyboard.press('a');
  await pickFromMenu(page, 'Ask a person');
  await type(page, 'Question', 'Post this? {{ ai_prompt.reply }}');

  await page.getByRole('option', { name: 'HTTP Request' }).click();
  await inspector(page).getByLabel('Method').selectOption('POST');
  await type(page, 'URL', `${shopUrl}/posts`);
  await press(page, 'Add to Body');
  await page.keyboard.type('text');
  await type(page, 'Body 1 value', '{{ ai_prompt.reply }}');
}

describeInBrowser(
  'a first run',
  (site) => {
    it('is drawn, published, called, killed while it waits, approved, and sent once', {
      timeout: 180_000,
    }, async () => {
      const model = await fakeCompletions(() => ({ say: 'Mills grind slowly.' }));
      const shop = await serve((_, response) => sendJson(response, { posted: 'post-41' }));

      const page = await site.open(await site.product.setupUrl(), DESK);
      await page.getByLabel('Name').fill(OPERATOR.name);
      await page.getByLabel('E-mail address').fill(OPERATOR.email);
      await page.getByLabel('Password').fill(OPERATOR.password);
      await press(page, 'Create account');
      await press(page, 'New workflow');
      await draw(page, model.config.baseUrl, shop.url);

      await press(page, 'Publish');
      const dialog = page.getByRole('dialog', { name: 'Version 1 is live' });
      const command = await dialog.locator('pre').innerText();
      await dialog.getByRole('link', { name: 'API keys' }).click();
      await press(page, 'New key');
      await page.getByLabel('Name').fill('Terminal');
      await page.keyboard.press('Enter');
      const key = await page.getByRole('dialog').locator('pre').first().innerText();

      const { stdout } = await promisify(exec)(command, { env: { PATH: process.env.PATH, MILLRACE_KEY: key } });
      const run = JSON.parse(stdout);
      expect(run).toMatchObject({ status: 'waiting' });
      await site.product.kill();
      await site.product.start();
      expect(shop.calls).toEqual([]);

      await page.goto('/approvals');
      await page.getByText('Post this? Mills grind slowly.').waitFor();
      await press(page, 'Approve');
      await page.getByText('Approved: Untitled workflow', { exact: true }).waitFor();
      await page.goto(`/runs/${run.id}`);
      await page.getByRole('definition').filter({ hasText: 'Succeeded' }).waitFor();
      // 10 tokens in at $2,000 a million, and 5 out at $8,000.
      await page.getByRole('definition').filter({ hasText: '$0.06' }).waitFor();
      const shown = {
        begin: ['topic'],
        ai_prompt: ['Mills grind slowly.', 'Write about text', '$0.06'],
        condition: ['left by “true”'],
        ask_person: ['left by “approved”'],
        http: ['post-41'],
      };
      for (const [id, texts] of Object.entries(shown)) {
        await page.getByRole('treeitem', { name: new RegExp(id) }).click();
        await page.getByRole('heading', { name: id }).waitFor();
        for (const text of texts)
          await page.getByRole('region', { name: 'Selected step' }).getByText(text).first().waitFor();
      }

      expect(model.requests).toMatchObject([{ model: 'writer', messages: [{ content: 'Write about text' }] }]);
      expect(shop.calls).toMatchObject([{ method: 'POST', url: '/posts', text: '{"text":"Mills grind slowly."}' }]);
    });
  },
  { fresh: true, settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
