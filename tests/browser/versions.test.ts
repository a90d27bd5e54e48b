import { expect, it } from 'vitest';
import { newAgentFile } from '@/lib/graph/editing/agent';
import { EXAMPLE } from '@/lib/services/drafting/prompt';
import { saying } from '../api/samples';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';
import { card, DESK, pickFromMenu, press, select, textbox } from './editor';

const ONE = saying('Hello there, and welcome');
const TWO = {
  ...ONE,
  nodes: [
    ...saying('Hello friend, and welcome').nodes,
    { id: 'call', type: 'http', config: { url: 'https://api.test' } },
  ],
  edges: [...ONE.edges, { from: 'begin', to: 'call' }],
};
const poll = (read) => expect.poll(read, { timeout: 10_000 });
const dialog = (page, name) => page.getByRole('dialog', { name });

describeInBrowser(
  'versions and drafting',
  (site) => {
    async function open(id) {
      const page = await site.open(`/workflows/${id}`, DESK);
      await page.getByRole('status', { name: 'Save status' }).waitFor();
      const read = () => site.api.ok('GET', `/workflows/${id}`);
      return { page, read, ids: async () => (await read()).file.nodes.map((node) => node.id) };
    }

    async function openDrafting(page) {
      await card(page, 'begin').waitFor();
      await page.keyboard.press('ControlOrMeta+k');
      await pickFromMenu(page, 'Draft with a prompt');
      await page.getByLabel('What should it do?').fill('Sum up a page');
    }

    async function answerWith(script) {
      const { config } = await fakeCompletions(script);
      const price = { inputUsdPerMillion: 1000, outputUsdPerMillion: 2000 };
      await site.api.ok('PUT', '/workspace/default-model', { model: { ...config, price } });
    }

    it('does not ask to publish a node that was moved', async () => {
      const { page, read } = await open(await site.api.publish(ONE));
      await select(page, 'say');
      await card(page, 'say').focus();
      await page.keyboard.press('ArrowDown');
      await poll(read).toMatchObject({ revision: 2, hasChanges: false });
      expect(await page.getByRole('button', { name: 'Published' }).isDisabled()).toBe(true);
    });

    it('shows the changed words before publishing, keeps the note, and rolls back', async () => {
      const id = await site.api.publish(ONE);
      await site.api.ok('PUT', `/workflows/${id}`, TWO);
      const { page, read } = await open(id);
      await press(page, 'Publish');
      const review = dialog(page, 'Review and publish');
      await poll(() => review.locator('del').allInnerTexts()).toEqual(['there']);
      expect(await review.locator('ins').allInnerTexts()).toEqual(['friend', 'https://api.test']);
      await card(review, 'call').locator('[data-mark=added]').waitFor();
      await expectAccessible(page);
      await page.keyboard.type('Call the shop too');
      await page.keyboard.press('Enter');
      await press(dialog(page, 'Version 2 is live'), 'Close');

      await press(page, 'Version history');
      const history = dialog(page, 'Version history');
      await history.getByRole('button', { name: /Version 2.*Live.*Call the shop too.*operator@/ }).waitFor();
      await card(history, 'say').locator('[data-mark=changed]').waitFor();
      await expectAccessible(page);
      await history.getByRole('button', { name: /^Version 1/ }).click();
      await press(history, 'Make live');
      await press(dialog(page, 'Make version 1 live?'), 'Make live');
      await history.getByRole('button', { name: /Version 1.*Live/ }).waitFor();
      expect(await read()).toMatchObject({ publishedVersion: 1, hasChanges: true, file: { edges: TWO.edges } });
      await press(history, 'Add note');
      await page.getByLabel('What changed, and why').fill('The safe one');
      await press(page, 'Save note');
      await history.getByRole('button', { name: /Version 1.*The safe one/ }).waitFor();
    });

    it('asks before a version replaces unpublished edits, and undoes it', async () => {
      const id = await site.api.publish(TWO);
      await site.api.ok('PUT', `/workflows/${id}`, ONE);
      const { page, ids } = await open(id);
      await press(page, 'Version history');
      const history = dialog(page, 'Version history');
      await history.getByRole('button', { name: /^Version 1/ }).click();
      await history.getByLabel('Compare with').selectOption('Compare with the draft');
      await card(history, 'call').locator('[data-mark=removed]').waitFor();
      await expectAccessible(page);
      await press(history, 'Restore to draft');
      await press(page, 'Replace the draft');
      await poll(ids).toEqual(['begin', 'say', 'call']);
      await page.keyboard.press('ControlOrMeta+z');
      await poll(ids).toEqual(['begin', 'say']);
    });

    it('exports from the editor with the edit that was just made', async () => {
      const { page } = await open(await site.api.publish(ONE));
      await textbox(page, 'Name').fill('Renamed');
      await press(page, 'More');
      await page.getByRole('menuitem', { name: 'Export as a file' }).click();
      const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
      expect(download.suggestedFilename()).toBe('Renamed.millrace.json');
    });

    it('says that drafting needs a default model', async () => {
      await site.api.ok('DELETE', '/workspace/default-model');
      const { page } = await open(await site.api.publish(ONE));
      await openDrafting(page);
      await page.getByRole('link', { name: 'Set up a model' }).waitFor();
      expect(await page.getByRole('dialog').getByRole('button', { name: 'Draft', exact: true }).isDisabled()).toBe(
        true,
      );
    });

    it('drafts over a flow after asking, shows the repair and its cost, and undoes it', async () => {
      let release = () => {};
      const released = new Promise<void>((resolve) => {
        release = resolve;
      });
      await answerWith(async ({ messages }) => {
        if (messages.length === 2) return { say: JSON.stringify(EXAMPLE).replace('summary.reply', 'nothing.reply') };
        await released;
        return { say: JSON.stringify(EXAMPLE) };
      });
      const { page, ids } = await open(await site.api.publish(ONE));
      await openDrafting(page);
      await page.keyboard.press('Enter');
      await press(page, 'Draft and replace');
      await page.getByText('Repairing, try 2 of 4').waitFor();
      await page.getByText('Used: 15 tokens, $0.02').waitFor();
      await expectAccessible(page);
      release();
      await page.getByText('Drafted 7 nodes: 30 tokens, $0.04').first().waitFor();
      await poll(ids).toContain('summary');
      await expectAccessible(page);
      await press(page.getByRole('region', { name: /Notifications/ }), 'Undo');
      await poll(ids).toEqual(['begin', 'say']);
    });

    it("changes nothing when a draft never passes, and sets an agent's loop aside when one does", async () => {
      let say = 'I would rather not.';
      await answerWith(() => ({ say }));
      const { id } = await site.api.ok('POST', '/workflows', newAgentFile('Helper', { model: 'a' }));
      const { page, read } = await open(id);
      await page.getByRole('tab', { name: 'Flow' }).click();
      await press(page, 'Draft with a prompt');
      await page.getByLabel('What should it do?').fill('Greet');
      await page.keyboard.press('Enter');
      await page.getByText(/still failed its checks after 4 tries/).waitFor();
      await expectAccessible(page);
      expect(await read()).toMatchObject({ revision: 1 });
      say = JSON.stringify(ONE);
      await press(page, 'Try again');
      await card(page, 'say').waitFor();
      await poll(async () => (await read()).file).toMatchObject({
        name: 'Helper',
        edges: ONE.edges,
        agent: { loop: {} },
      });
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
