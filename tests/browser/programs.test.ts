import { expect, it } from 'vitest';
import { scriptedModel } from '../support/agent';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { line, node } from '../support/flows';
import { card, DESK, press } from './editor';

const MEND = {
  setNodes: [
    { id: 'greet', config: { text: 'Hello {{ begin.name ?? "there" }}' } },
    { id: 'sign', type: 'message', config: { text: 'Yours, Millrace' } },
  ],
  addEdges: [{ from: 'greet', to: 'sign' }],
};

function copilot({ messages }) {
  const { role, content } = messages.at(-1);
  if (role === 'tool')
    return { say: content.includes('MISSING_VALUE') ? 'The input had **no name**.' : 'That is done.' };
  const runId = /run_\w+/.exec(content)?.[0];
  if (runId) return { calls: [['get_run', { runId }]] };
  return { calls: [content.startsWith('Publish') ? ['publish_workflow', {}] : ['edit_workflow', MEND]] };
}

describeInBrowser(
  'the screens for programs',
  (site) => {
    it('Copilot explains a failed run and edits the draft, to be undone or accepted, and asks before it publishes', async () => {
      const id = await site.api.publish(line([node('greet', 'message', { text: 'Hello {{ begin.name }}' })]));
      const run = await site.api.run(id);
      const nodes = async () => (await site.api.ok('GET', `/workflows/${id}`)).file.nodes.length;
      const page = await site.open(`/workflows/${id}`, DESK);
      await card(page, 'greet').waitFor();
      const scripts = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
      const texts = await Promise.all(
        scripts.filter((name) => name.endsWith('.js')).map(async (name) => (await fetch(name)).text()),
      );
      expect(texts.filter((text) => text.includes('Build with Copilot'))).toHaveLength(0);
      const panel = page.getByRole('complementary', { name: 'Copilot' });
      const box = panel.getByRole('textbox', { name: 'Message' });
      async function send(text?) {
        if (text) await box.fill(text);
        await panel.getByRole('button', { name: 'Send', disabled: false }).click();
      }
      await press(page, 'Copilot');
      await panel.getByText('Build with Copilot').waitFor();
      await panel.getByText('default model, and there is none').waitFor();

      const model = await scriptedModel(copilot);
      await site.api.ok('PUT', '/workspace/default-model', { model: model.config });
      await page.goto(`/runs/${run.id}`);
      await page.getByRole('link', { name: 'Ask Copilot why' }).click();
      await expect.poll(() => box.inputValue(), { timeout: 15_000 }).toContain(run.id);
      expect(model.requests).toHaveLength(0);
      await send();
      await panel.locator('strong', { hasText: 'no name' }).waitFor();

      const changes = panel.getByRole('region', { name: 'Copilot’s changes' });
      await send('Mend it');
      await card(page, 'sign').waitFor();
      await page.reload();
      await changes.getByText('2 nodes, 1 edge').waitFor();
      await expectAccessible(page);
      await press(changes, 'Review');
      const review = page.getByRole('dialog', { name: 'Copilot’s changes' });
      await review.getByRole('region', { name: 'Changes' }).getByText('Yours, Millrace').waitFor();
      await expectAccessible(page);
      await press(review, 'Undo');
      await card(page, 'sign').waitFor({ state: 'detached' });
      await expect.poll(nodes, { timeout: 15_000 }).toBe(2);

      await send('Mend it after all');
      await press(changes, 'Accept');
      await changes.waitFor({ state: 'detached' });
      await send('Publish it');
      await panel.getByRole('button', { name: 'Approve' }).waitFor();
      expect((await site.api.ok('GET', `/workflows/${id}`)).publishedVersion).toBe(1);
      await press(panel, 'Approve');
      await page.getByText('Version 2 live').waitFor();
      expect((await site.api.run(id)).output).toEqual({ text: 'Hello there\n\nYours, Millrace' });
    });

    it('the Publish page gives snippets for OpenAI and MCP clients, and the reference the right of each route', async () => {
      const id = await site.api.publish(line([node('say', 'message', { text: 'Hi' })], { name: 'Say hi' }));
      const page = await site.open(`/workflows/${id}/publish`, DESK);
      await press(page, 'OpenAI API');
      await page.getByText(`base_url="${site.product.url}/v1"`).waitFor();
      await page.getByRole('tab', { name: 'curl' }).click();
      await page.getByText(`"model":"${id}"`).waitFor();
      await expectAccessible(page);
      await press(page, 'MCP');
      await page.getByText('say_hi').waitFor();
      await page.getByText(`"url": "${site.product.url}/mcp"`).waitFor();

      await page.getByRole('link', { name: 'Settings', exact: true }).click();
      await page.getByRole('link', { name: 'API reference' }).click();
      const search = page.getByRole('searchbox', { name: 'Search routes' });
      await search.fill('no such thing');
      await page.getByText('No route matches').waitFor();
      await search.fill('post workflows publish');
      await page.getByRole('button', { name: /workflows\/\{id\}\/publish .* publish$/ }).click();
      await page.getByText('Needs the right "publish"').waitFor();
      await page.getByText('versionId', { exact: true }).waitFor();
      await expectAccessible(page);

      await page.setViewportSize(PHONE.viewport);
      await page.goto('/reference?route=post-v1-chat-completions');
      await page.getByText('Fields of messages').click();
      await page.getByText('"system" | "developer"').waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
