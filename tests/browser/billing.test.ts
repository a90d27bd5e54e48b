import { readFileSync } from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { OFFERED, offerOf, prompting } from '../billing/agency';
import { fakeStripe } from '../billing/fake-stripe';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';

const stripe = await fakeStripe();
afterAll(stripe.stop);

describeInBrowser(
  'billing',
  (site) => {
    it('takes a workspace from a new plan, through a lapse and Checkout, to its statement and invoice', async () => {
      const page = await site.open('/console/plans');
      const press = (name: string) => page.getByRole('button', { name }).click();
      async function see(text: string) {
        await page.getByText(text).first().waitFor();
        await expectAccessible(page);
      }

      await see('No plans yet');
      await press('New plan');
      await page.getByLabel('Name').fill('Standard');
      await page.getByLabel('Price per run').fill('0,25');
      await page.getByLabel('Markup on models').fill('20');
      await page.getByLabel('Included runs').fill('1');
      await press('Create plan');
      await see('with up to 6 decimal places');
      const refused = await page.request.post('/api/v1/console/plans', { data: { name: 'Bad', baseFeeCents: 9.5 } });
      expect((await refused.json()).error).toMatchObject({ code: 'INVALID_REQUEST', field: 'baseFeeCents' });
      expect((await site.api.ok('GET', '/console/plans')).items).toEqual([]);
      await page.getByLabel('Price per run').fill('0.25');
      await press('Create plan');
      await page.getByLabel('New workspaces start on').selectOption('Standard');
      await page.getByRole('cell', { name: 'Standard Default' }).waitFor();
      await see('$0.25 each');

      await page.getByRole('link', { name: 'Statements' }).click();
      await press('Change the plan of');
      await page.getByLabel('Plan', { exact: true }).selectOption('Standard');
      await press('Change plan');
      await page.getByRole('cell', { name: 'Standard' }).waitFor();
      await see('$0.00 in all');

      const model = await fakeCompletions(() => ({ usage: { prompt_tokens: 100_000, completion_tokens: 1000 } }));
      await site.api.ok('PUT', '/console/models/house', offerOf(model));
      const workflow = await site.api.publish(prompting(OFFERED));
      await site.api.run(workflow);
      const run = await site.api.run(workflow);

      await page.getByRole('link', { name: 'Plans' }).click();
      await press('Edit Standard');
      await page.getByLabel('Grace period').fill('0');
      await press('Save plan');
      await page.getByRole('dialog').waitFor({ state: 'hidden' });
      await site.api.ok('POST', '/billing/sync');
      await page.getByRole('link', { name: 'Settings', exact: true }).click();
      await page.getByRole('link', { name: 'Billing', exact: true }).click();
      await see('New runs stopped on');

      await page.route(`${stripe.url}/pay/*`, (route) => {
        const back = stripe.pay(route.request().url());
        return route.fulfill({ contentType: 'text/html', body: `<a href="${back}">Back</a>` });
      });
      await press('Subscribe');
      await page.getByRole('link', { name: 'Back' }).click();
      await page.getByText('Active', { exact: true }).waitFor();
      await press('Check now');
      await see('Agrees');
      // Two calls at 31.5 cents with a fifth on top, and one run at 25.
      expect(await page.getByRole('table', { name: 'Reconciliation' }).getByText('$1.01').count()).toBe(3);

      await page.getByRole('table', { name: 'Statements' }).getByRole('link').click();
      await see('Markup of 20%');
      const download = page.waitForEvent('download');
      await page.getByRole('link', { name: 'Calls as CSV' }).click();
      expect(readFileSync(await (await download).path(), 'utf8')).toContain(`${run.id},draft,house,100000,1000,0.315`);
      await page.getByRole('table', { name: 'Billed calls' }).getByRole('link').first().click();
      await page.waitForURL(`/runs/${run.id}?step=draft`);

      await page.goto('/console/statements');
      await see('$1.01 in all');
      await page.getByRole('table').getByRole('link').click();
      await see('Total, rounded to cents');

      stripe.endPeriod((await site.api.ok('GET', '/billing/statement')).workspace.id)();
      expect(await stripe.deliver(site.product.url)).toEqual([204]);
      await site.api.ok('POST', '/billing/sync');
      await page.goto('/billing');
      await page.getByRole('table', { name: 'Invoices' }).getByText('$1.01').waitFor();
      await see('Invoiced');
      await page.route(`${stripe.url}/portal/*`, (route) =>
        route.fulfill({ contentType: 'text/html', body: 'Portal' }),
      );
      await press('Manage payment');
      await page.waitForURL(`${stripe.url}/portal/*`);
    });
  },
  { settings: stripe.env },
);
