import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { hasFlow, newAgentFile } from '@/lib/graph/editing/agent';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { line, set } from '../support/flows';
import { card, DESK, inspector, openEditor, pickFromMenu, press, select, textbox } from './editor';
import { showcase } from './showcase';

/** Where to save the picture that the README shows. */
const SCREENSHOT = process.env.MILLRACE_TEST_SCREENSHOT;

describeInBrowser(
  'the editor’s shell',
  (site) => {
    it('replaces an agent’s loop with a flow, and returns to the loop as it was', async () => {
      const agent = newAgentFile('Helper', { model: 'small' });
      const { id } = await site.api.ok('POST', '/workflows', agent);
      const draft = async () => (await site.api.ok('GET', `/workflows/${id}`)).file;
      const page = await site.open(`/workflows/${id}`, DESK);
      await page.getByRole('textbox', { name: 'Instructions' }).waitFor();
      await press(page, 'Helper');
      await page.getByRole('textbox', { name: 'Name', exact: true }).and(page.locator(':focus')).press('Escape');
      // The canvas's keys must not reach nodes that are out of sight.
      await page.keyboard.press('Control+a');
      await page.keyboard.press('Delete');
      await page.getByRole('tab', { name: 'Configuration' }).press('ArrowRight');
      await page.getByRole('button', { name: 'Draft with a prompt' }).waitFor();
      await expectAccessible(page);
      await press(page, 'Start a flow');
      await page.getByRole('option', { name: 'Message' }).click();
      await expect
        .poll(async () => (await draft()).nodes.map(({ type }) => type), { timeout: 10_000 })
        .toEqual(['start', 'message']);

      await page.reload();
      await card(page, 'message_2').waitFor();
      await press(page, 'Discard flow');
      await press(page.getByRole('dialog'), 'Discard flow');
      await page.getByRole('textbox', { name: 'Instructions' }).waitFor();
      await expect.poll(draft, { timeout: 10_000 }).toEqual(agent);
      await page.keyboard.press('Control+z');
      await card(page, 'message_2').waitFor();
      await expect.poll(async () => hasFlow(await draft()), { timeout: 10_000 }).toBe(true);
    });

    it('opens history, drafting and export by keyboard, and exports the edit just made', async () => {
      const { page } = await openEditor(site, line([set('a', 1)]));
      for (const name of ['Version history', 'Draft with a prompt']) {
        await page.keyboard.press('Control+k');
        await pickFromMenu(page, name);
        await page.getByRole('dialog', { name }).locator(':focus').waitFor();
        await page.keyboard.press('Escape');
        await page.getByRole('dialog').waitFor({ state: 'detached' });
      }
      await textbox(page, 'Name').fill('Just typed');
      await page.keyboard.press('Control+k');
      await pickFromMenu(page, 'Export');
      const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
      expect(JSON.parse(await text(await download.createReadStream())).name).toBe('Just typed');
    });

    it('shows each node’s essentials and cost, and passes axe in both themes', { timeout: 60_000 }, async () => {
      const { page } = await openEditor(site, await showcase(), { viewport: { width: 1720, height: 1000 } });
      await card(page, 'refunds').getByText('find_order, check_stock').waitFor();
      await press(page, 'Test');
      await press(page, 'Run test');
      // 1,630 tokens in at $3 a million, and 148 out at $15.
      await card(page, 'refunds').getByText('1,778 tokens · $0.00711').waitFor();
      await page.getByRole('button', { name: 'Approve', exact: true }).waitFor();
      await select(page, 'refunds');
      await inspector(page).getByRole('textbox', { name: 'Instructions' }).waitFor();
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        await page.waitForFunction(() => document.getAnimations().length === 0);
        await expectAccessible(page);
      }
      if (SCREENSHOT) await page.screenshot({ path: SCREENSHOT });
    });

    it('fits a phone', async () => {
      const { page } = await openEditor(site, await showcase(), PHONE);
      expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
      await expectAccessible(page);
    });

    it('asks nothing of an outside host on any page', { timeout: 240_000 }, async () => {
      const workflows = await site.api.publish(line([set('a', 1)]));
      const ids = { workflows, runs: (await site.api.run(workflows)).id };
      const paths = readdirSync('app', { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('page.tsx'))
        .map((file) =>
          `/${file.replace(/\(\w+\)\/|\/page\.tsx/g, '')}`.replace(
            /(\w+)\/\[id\]/,
            (_, kind) => `${kind}/${ids[kind]}`,
          ),
        );
      expect(paths).toContain(`/workflows/${workflows}`);
      const page = await site.open('/nowhere', DESK);
      // The guide would have the server look for an Ollama on this machine.
      await page.route('**/api/v1/models/**', (route) => route.abort());
      const origins = new Set();
      page.on('request', (request) => origins.add(new URL(request.url()).origin));
      for (const path of paths) await page.goto(path, { waitUntil: 'networkidle' });
      expect([...origins]).toEqual([site.product.url]);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
