import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';
import { flow, node } from '../support/flows';
import { asking, forgivingLoop, greedyModel, price } from '../usage/spending';

describeInBrowser(
  'usage',
  (site) => {
    test('leads from the totals to a workflow, a day, a call and its run', async () => {
      const page = await site.open('/usage');
      await page.getByText('Nothing was used in these days').waitFor();

      const model = await fakeCompletions();
      const run = await site.api.runOnce(asking({ ...model.config, price }, 'Support'));
      await site.api.runOnce(asking({ ...model.config, model: 'unlisted' }, 'Research'));
      await page.reload();
      const spend = page.getByRole('button', { name: /^Spend/ });
      await expect.poll(() => spend.textContent()).toContain('$0.000015 + unknown');
      const workflows = page.getByRole('region', { name: 'Spend by workflow' });
      expect(await workflows.getByRole('button', { name: /Research/ }).innerText()).toContain('price unknown');
      expect(await page.getByRole('region', { name: 'Forecast' }).innerText()).toContain('+ unknown');
      await page.locator('.recharts-bar-rectangle path').waitFor();
      await expectAccessible(page);

      await workflows.getByRole('button', { name: /Support/ }).click();
      await page.getByRole('button', { name: 'Workflow: Support. Clear' }).waitFor();
      for (const metric of ['Latency', 'Errors', 'Runs', 'Tokens']) {
        await page.getByRole('button', { name: new RegExp(`^${metric}`) }).click();
        await page.getByRole('region', { name: `${metric} by channel` }).waitFor();
      }
      await page.locator('.recharts-bar-rectangle path').first().hover();
      await page.getByText('Input: 10').waitFor();
      await page.locator('.recharts-bar-rectangle path').first().click();
      await page.waitForURL(/usage\/calls.*period=dates/);

      const download = page.waitForEvent('download');
      await page.getByRole('link', { name: 'Export CSV' }).click();
      const rows = (await readFile(await (await download).path(), 'utf8')).trim().split('\r\n');
      expect(rows).toEqual([expect.stringContaining('costUsd'), expect.stringContaining(run.id)]);

      await page.getByRole('button', { name: /Support · ask/ }).click();
      await page.getByRole('dialog', { name: 'Call to a' }).waitFor();
      await expectAccessible(page);
      await page.getByRole('link', { name: 'Open its run' }).click();
      await page.waitForURL(`/runs/${run.id}?step=ask`);
    });

    test('sets a cap, shows the run that it stops, and resumes it after a raise', async () => {
      const model = await greedyModel();
      const id = await site.api.publish({ ...forgivingLoop(model.config), name: 'Invoices' });
      const page = await site.open('/usage/caps', PHONE);
      await page.getByRole('button', { name: 'Add a cap' }).click();
      await page.getByLabel('Workflow or API key').selectOption({ label: 'Invoices' });
      await page.getByLabel('Dollars a month').fill('0.002');
      await expectAccessible(page);
      await page.getByRole('button', { name: 'Save' }).click();
      const card = page.getByRole('region', { name: 'Invoices' });
      await card.getByText('of $0.0020').waitFor();

      const run = await site.api.run(id);
      await page.goto('/usage');
      await page.getByRole('link', { name: 'Review the caps' }).click();
      await card.getByText('Reached').waitFor();
      await card.getByRole('link', { name: 'Invoices' }).waitFor();
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);

      await card.getByRole('button', { name: 'Change' }).click();
      await page.getByLabel('Dollars a month').fill('1');
      await page.keyboard.press('Enter');
      await card.getByText('of $1.00').waitFor();
      await card.getByRole('button', { name: 'Resume 1 run' }).click();
      await card.getByRole('list').waitFor({ state: 'detached' });
      expect((await site.api.ok('GET', `/runs/${run.id}?wait=25`)).status).toBe('succeeded');
      expect(model.prompts).toHaveLength(20);
    });

    test("changes a channel's daily cap where the channel is published", async () => {
      const id = await site.api.publish(flow([node('hook', 'webhook')], '', { name: 'Orders' }));
      const [channel] = (await site.api.ok('GET', `/workflows/${id}/channels`)).items;
      const page = await site.open(`/workflows/${id}/publish?way=${channel.id}`);
      await page.getByRole('tab', { name: 'Limits' }).click();
      const card = page.getByRole('region', { name: 'Orders / hook' });
      await card.getByText('of $10.00').waitFor();
      await card.getByRole('button', { name: 'Change' }).click();
      await page.getByLabel('Dollars a day').fill('2');
      await page.keyboard.press('Enter');
      await card.getByText('of $2.00').waitFor();
      await page.goto('/usage/caps');
      await card.getByText('of 5,000,000').waitFor();
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
