import { expect, it } from 'vitest';
import { add, agent, callsOnce } from '../support/agent';
import { until } from '../support/app';
import { describeInBrowser, expectAccessible, OPERATOR, PHONE } from '../support/browser';
import { ask, line, post, withModel } from '../support/flows';
import { serve } from '../support/loopback';
import { loseScript } from './editor';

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
      const run = await site.api.runOnce(
        line([ask('review', { prompt: 'Refund <b>this</b>?', fields }, { label: 'Check the refund' })]),
      );
      const page = await site.open('/workflows', PHONE);
      await page.getByRole('button', { name: 'Open navigation' }).tap();
      await page.getByRole('link', { name: 'Approvals, 1 open' }).tap();
      await page.getByText('Refund <b>this</b>?').waitFor();
      await page.getByText('Check the refund · asked').waitFor();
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

    it('decides several at once, and holds back one that arrives while the person reads', async () => {
      const id = await site.api.publish(line([ask('review', { prompt: 'Order {{ begin.n }}?' })]));
      const runs = [await site.api.run(id, { n: 1 }), await site.api.run(id, { n: 2 })];
      const page = await site.open('/approvals');
      await page.getByLabel('Select all').check();
      const late = await site.api.run(id, { n: 3 });
      await page.getByRole('button', { name: 'Show 1 new question' }).waitFor();
      expect(await page.getByRole('article').count()).toBe(2);
      await expectAccessible(page);
      await page.getByRole('button', { name: 'Approve 2' }).click();
      await page.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();

      await page.getByText('Order 3?').waitFor();
      const now = await Promise.all([...runs, late].map((run) => site.api.ok('GET', `/runs/${run.id}?wait=25`)));
      expect(now.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'waiting']);
    });

    it("shows a tool's arguments, sends them as edited, and keeps both versions", async () => {
      const properties = {
        to: { type: 'string', description: 'Who gets it' },
        cc: { type: 'string' },
        priority: { enum: ['low', 'high'] },
        copies: { type: 'integer', maximum: 3 },
      };
      const parameters = { type: 'object', properties, required: ['to'] };
      const mail = { ...add, name: 'mail', parameters, fixed: { from: 'shop' }, code: 'return args;' };
      const model = await callsOnce(['mail', { to: 'ann', cc: 'all', priority: 'low', copies: 1 }]);
      const id = await site.api.publish(withModel(agent({ tools: [mail], approval: 'all' }), model.config));
      const [other, run] = [await site.api.run(id), await site.api.run(id)];
      const page = await site.open('/approvals', PHONE);
      const card = page.getByRole('article').first();
      expect(await card.getByLabel('to', { exact: true }).inputValue()).toBe('ann');
      await card.getByText('shop').waitFor();
      await card.getByLabel('cc').fill('');
      await card.getByLabel('priority').selectOption('high');
      await card.getByLabel('copies').fill('9');
      expect(await card.getByRole('checkbox').isDisabled()).toBe(true);
      await card.getByRole('button', { name: 'Approve with changes' }).tap();
      await card.getByRole('alert').getByText('Change "copies": 9 is greater than 3.').waitFor();
      await expectAccessible(page);
      await card.getByLabel('copies').fill('2');
      await card.getByRole('button', { name: 'Approve with changes' }).tap();

      await page.getByText('Approved: Flow').first().waitFor();
      const { toolCalls } = (await site.api.ok('GET', `/runs/${run.id}?wait=25`)).output;
      expect(toolCalls[0].result).toEqual({ to: 'ann', priority: 'high', copies: 2, from: 'shop' });
      await page.getByRole('tab', { name: 'Decided' }).tap();
      await page.getByText('Changed: cc, priority, copies').waitFor();
      await site.api.ok('POST', `/runs/${other.id}/cancel`);
    });

    it('asks about a write that a crash cut short, and does not send it again when told not to', async () => {
      const silentShop = await serve(() => {});
      const run = await site.api.run(await site.api.publish(line([post('charge', silentShop)])), {}, 0);
      const page = await site.open('/approvals');
      // As when the server dies before the page has fetched its canvas.
      await loseScript(page, 'react-flow__pane');
      await page.goto(`/runs/${run.id}`);
      await page.getByText('The flow could not be drawn').waitFor();
      await page.unrouteAll({ behavior: 'wait' });
      await until(() => silentShop.calls.length === 1, 'the request');
      await page.getByRole('treeitem', { name: /Running.*charge/ }).waitFor();
      await site.product.kill();
      await page.getByText('Live updates have stopped').waitFor();
      await site.product.start();

      await page.getByRole('button', { name: 'Send again' }).waitFor();
      await expectAccessible(page);
      await page.getByRole('button', { name: 'Do not send' }).click();
      await page.getByRole('alert').getByText('OUTCOME_UNKNOWN').first().waitFor();
      expect(silentShop.calls).toHaveLength(1);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
