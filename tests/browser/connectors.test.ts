import { expect, it } from 'vitest';
import { until } from '../support/app';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { fakeSlack } from '../support/fake-slack';
import { ask, line, node } from '../support/flows';

describeInBrowser(
  'connectors',
  (site) => {
    it('shows, edits and deletes what a workflow has stored', async () => {
      const counting = await site.api.publish(
        line([node('count', 'key-value', { operation: 'increment', key: 'orders/count' })]),
      );
      const page = await site.open('/stored-values');
      await page.getByText('No stored values yet').waitFor();
      await site.api.run(counting);
      await page.getByLabel('Keys that begin with').fill('orders/');
      await page.getByRole('button', { name: 'Edit orders/count' }).click();
      await page.getByRole('textbox', { name: 'Value' }).fill('forty');
      await page.getByRole('button', { name: 'Save' }).click();
      await page.getByText('This is not JSON').waitFor();
      await expectAccessible(page);
      await page.getByRole('textbox', { name: 'Value' }).fill('40');
      await page.getByRole('button', { name: 'Save' }).click();
      await page.getByRole('cell', { name: 'orders/count 40' }).waitFor();
      expect((await site.api.run(counting)).output.value).toBe(41);
      await page.getByRole('button', { name: 'Delete orders/count' }).click();
      await page.getByRole('button', { name: 'Delete', exact: true }).click();
      await page.getByText('No key begins so').waitFor();
    });

    it('decides by a link on a phone, signed out, and shows a second tab the first decision', async () => {
      const slack = await fakeSlack();
      await site.api.ok('PUT', '/credentials/SLACK', slack.credential);
      const place = { slackCredential: 'SLACK', slackChannel: '#support', slackAddress: slack.url };
      const question = ask('review', {
        prompt: 'Refund order 7?',
        fields: [{ name: 'amount', type: 'number' }],
        ...place,
      });
      const run = await site.api.runOnce(line([question], { name: 'Refunds' }));
      const link = await until(() => /<(http[^|]+)/.exec(slack.messages[0]?.text)?.[1], 'the notice');
      const signedOut = { ...PHONE, storageState: undefined };
      const [page, second] = [await site.open(link, signedOut), await site.open(link, signedOut)];
      await second.getByText('Refund order 7?').waitFor();
      await page.getByLabel('amount').fill('12');
      await expectAccessible(page);
      expect((await site.api.ok('GET', `/runs/${run.id}`)).status).toBe('waiting');
      await page.getByRole('button', { name: 'Approve' }).tap();
      await page.getByText('Approved by a link in Slack').waitFor();
      await second.getByRole('button', { name: 'Reject' }).tap();
      await second.getByText('Approved by a link in Slack').waitFor();
      expect((await site.api.ok('GET', `/runs/${run.id}?wait=10`)).output).toEqual({ values: { amount: 12 } });
      await page.goto('/decide#changed');
      await page.getByText('This link does not work').waitFor();
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
