import { expect, it } from 'vitest';
import { blocks } from '../docs/manual';
import { fakeOllama } from '../gallery/fake-ollama';
import { describeInBrowser } from '../support/browser';
import { serve } from '../support/loopback';
import { DESK, inspector, port, press, select, textbox } from './editor';

const example = (language) => blocks('docs/getting-started.md', language)[0];

function shopAssistant({ last }) {
  if (last.role === 'tool') return last.content.includes('30 days') ? 'You have 30 days.' : 'It is refunded.';
  const order = /\d+/.exec(last.content)?.[0];
  return { calls: [order ? ['refund', { order }] : ['search_knowledge', { query: last.content }]] };
}

async function addKnowledge(page) {
  await page.getByRole('link', { name: 'Knowledge' }).click();
  await press(page, 'New store');
  await page.getByLabel('Name').fill('help');
  await page.getByLabel('Embedding model').fill('nomic-embed-text');
  await press(page, 'Create store');
  const file = { name: 'returns.md', mimeType: 'text/markdown', buffer: Buffer.from(example('md')) };
  await page.locator('input[type=file]').setInputFiles(file);
  await page.getByRole('row', { name: /returns.md.*Succeeded/ }).waitFor();
}

async function drawAgent(page) {
  await page.getByRole('link', { name: 'Workflows' }).click();
  await press(page, 'New workflow');
  await select(page, 'begin');
  await page.keyboard.press('Delete');
  const palette = page.getByRole('complementary', { name: 'Palette' });
  for (const name of ['Web Chat', 'AI Agent']) await palette.getByRole('option', { name }).click();
  for (const slot of ['model', 'memory']) {
    await port(page, 'ai_agent', `slot:${slot}`).click();
    await page.getByRole('dialog').getByRole('option').click();
  }
  await select(page, 'ai_agent');
  await textbox(page, 'Instructions').fill(example('text'));
  await press(page, 'Add to Knowledge');
  await press(page, 'Browse stores');
  await page.getByRole('option', { name: 'help', exact: true }).click();
}

async function addTool(page) {
  await press(page, 'Add a tool');
  await page.getByRole('menuitem', { name: /^Node/ }).click();
  const tool = page.locator('[data-tool-form]');
  const fill = (name, text) => tool.getByRole('textbox', { name, exact: true }).fill(text);
  await fill('Name', 'refund');
  await fill('Description', 'Refunds an order');
  await tool.getByLabel('Node', { exact: true }).selectOption('Key-Value Store');
  await tool.getByLabel('Operation').selectOption('Set');
  await fill('Key', 'refund:{{ $json.order }}');
  await press(tool, 'Let the model fill in order');
}

async function say(chat, text) {
  await chat.getByRole('textbox', { name: 'Message', exact: true }).fill(text);
  await press(chat, 'Send');
}

describeInBrowser(
  'Getting started',
  (site) => {
    it('leads to a widget that cites its knowledge, and refunds after an approval and a crash', async () => {
      await site.api.ok('PUT', '/workspace/default-model', { model: (await fakeOllama(shopAssistant)).config });
      const page = await site.open('/workflows', DESK);
      await addKnowledge(page);
      await drawAgent(page);
      await addTool(page);

      await page.keyboard.press('Escape');
      await page.keyboard.press('Escape');
      await textbox(page, 'Tokens').fill('20000');
      await press(page, 'Playground');
      const playground = page.getByRole('complementary', { name: 'Playground' });
      await say(playground, 'How long do I have to return something?');
      await playground.getByRole('button', { name: /returns.md/ }).waitFor();
      await say(playground, 'Refund order 1042');
      await press(playground, 'Approve');
      await playground.getByText('It is refunded.').first().waitFor();
      await press(playground, 'Close the Playground');

      let html = '';
      const shop = await serve((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html));
      await select(page, 'web_chat');
      await press(inspector(page), 'Add to Allowed sites');
      await page.keyboard.type(shop.url);
      await press(page, 'Publish');
      await page.getByRole('link', { name: 'All channels' }).click();
      const script = await page.getByText('widget.js').textContent();
      html = example('html').replace(/<script.*/, script);

      const visitor = await site.open('about:blank', { storageState: { cookies: [], origins: [] } });
      await visitor.context().unrouteAll();
      await visitor.goto(shop.url);
      await visitor.getByRole('button', { name: /^Chat:/ }).click();
      await say(visitor, 'Refund order 7');
      await expect.poll(async () => (await site.api.ok('GET', '/approvals?status=open')).items).toHaveLength(1);
      await site.product.kill();
      await site.product.start();
      await page.goto('/approvals');
      await press(page, 'Approve');
      await visitor.getByRole('log').getByText('It is refunded.').waitFor();
      const { items } = await site.api.ok('GET', '/stored-values');
      expect(items.map(({ key }) => key).sort()).toEqual(['refund:1042', 'refund:7']);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
