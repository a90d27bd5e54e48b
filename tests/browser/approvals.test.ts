import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { until } from '../support/app';
import { describeInBrowser, expectAccessible, OPERATOR, PHONE } from '../support/browser';
import { ask, line, post } from '../support/flows';

describe('approvals', () => {
  const settings = { MILLRACE_ALLOW_HOSTS: '' };
  let charges = 0;
  // It takes each request and never answers.
  const shop = createServer(() => charges++);
  beforeAll(async () => {
    await once(shop.listen(0, '127.0.0.1'), 'listening');
    settings.MILLRACE_ALLOW_HOSTS = `127.0.0.1:${shop.address().port}`;
  });
  afterAll(() => void shop.close());

  describeInBrowser(
    'the inbox',
    (site) => {
      it('takes typed fields and a file on a phone, and records who decided', async () => {
        const fields = [
          { name: 'amount', type: 'number', default: 12.5 },
          { name: 'reason', type: 'text' },
          { name: 'urgent', type: 'boolean' },
          { name: 'tags', type: 'list', optional: true },
          { name: 'receipt', type: 'file' },
        ];
        const run = await site.api.runOnce(line([ask('review', { prompt: 'Refund <b>this</b>?', fields })]));
        const page = await site.open('/workflows', PHONE);
        await page.getByRole('button', { name: 'Open navigation' }).tap();
        await page.getByRole('link', { name: 'Approvals, 1 open' }).tap();
        await page.getByText('Refund <b>this</b>?').waitFor();
        const approve = () => page.getByRole('button', { name: 'Approve' }).tap();

        await approve();
        await page.getByText('"reason" is required').waitFor();
        await expectAccessible(page);
        await page.getByLabel('reason').fill('007');
        await page.getByLabel('urgent').tap();
        await page
          .getByLabel('receipt')
          .setInputFiles({ name: 'receipt.txt', mimeType: 'text/plain', buffer: Buffer.from('Paid') });
        await page.getByText('Uploaded', { exact: true }).waitFor();
        await approve();
        await page.getByText('Nothing is waiting for you').waitFor();

        const { values } = (await site.api.ok('GET', `/runs/${run.id}?wait=25`)).output;
        expect(values).toEqual({ amount: 12.5, reason: '007', urgent: true, receipt: expect.any(String) });
        expect(await (await page.request.get(`/api/v1/files/${values.receipt}`)).text()).toBe('Paid');
        await page.getByRole('tab', { name: 'Decided' }).tap();
        await page.getByText(`Approved by ${OPERATOR.email}`).waitFor();
      });

      it('asks about a write that a crash cut short, and does not send it again when told not to', async () => {
        const url = `http://${settings.MILLRACE_ALLOW_HOSTS}/charges`;
        const run = await site.api.run(await site.api.publish(line([post('charge', { url })])), {}, 0);
        const page = await site.open(`/runs/${run.id}`);
        await until(() => charges === 1, 'the request');
        await page.getByRole('treeitem', { name: /Running.*charge/ }).waitFor();
        await site.product.kill();
        await page.getByText('Live updates have stopped').waitFor();
        await site.product.start();

        await page.getByRole('button', { name: 'Send again' }).waitFor();
        await expectAccessible(page);
        await page.getByRole('button', { name: 'Do not send' }).click();
        await page.getByText('OUTCOME_UNKNOWN').first().waitFor();
        expect(charges).toBe(1);
      }, 60_000);
    },
    { settings },
  );
});
