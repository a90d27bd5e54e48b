import { expect, it } from 'vitest';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { flow, node, post } from '../support/flows';
import { service } from '../support/scenario';
import { modelThat, priced } from '../test-sets/trials';
import { DESK, openEditor, press } from './editor';

const dialog = (page, name) => page.getByRole('dialog', { name });

const support = (model, world, text = '{{ answer.reply }}') =>
  flow(
    [
      node('answer', 'ai-prompt', { prompt: '{{ message }}' }),
      post('log', world, { said: '{{ answer.reply }}' }),
      node('say', 'message', { text }),
      node('llm', 'ai-model', priced(model)),
    ],
    'begin>answer answer>log log>say llm>answer@model',
    { name: 'Support', variables: [{ name: 'message', type: 'text' }] },
  );

describeInBrowser(
  'the Tests tab',
  (site) => {
    it('takes cases, compares two models, and holds publishing back until enough pass', async () => {
      const world = await service();
      const model = await modelThat((text, name) => (name === 'a' ? `About your ${text}` : 'No idea'));
      const { page } = await openEditor(site, support(model, world));
      await press(page, 'Tests');
      await page.getByText('No test cases yet').waitFor();
      await press(page, 'Add a case');
      const editor = dialog(page, 'Add a test case');
      await editor.getByLabel('Name', { exact: true }).fill('Refund');
      await editor.getByLabel('Input').fill('{message: refund}');
      await editor.getByLabel('Contains').fill('refund');
      await editor.getByLabel('Goes through', { exact: true }).fill('log');
      await press(editor, 'Add a mock');
      await editor.getByLabel('Step of mock 1').fill('log');
      await editor.getByLabel('JSON of mock 1').fill('{"status": 201}');
      await press(editor, 'Save the case');
      await editor.getByText('The input is not JSON').first().waitFor();
      await expectAccessible(page);
      await editor.getByLabel('Input').fill('{"message": "refund"}');
      await press(editor, 'Save the case');
      await editor.waitFor({ state: 'detached' });

      const buffer = Buffer.from('case,message,contains\nOrder,order,order\nParcel,parcel,tracking\n');
      await page.locator('input[type=file]').setInputFiles({ name: 'cases.csv', mimeType: 'text/csv', buffer });
      await page.getByRole('radio', { name: '3 cases' }).waitFor();
      await press(page, 'Run the cases');
      await page.getByText('66.6% · 2 of 3 passed').waitFor();
      await page.getByText('The text must contain "tracking".').waitFor();

      await press(page, 'Compare…');
      await page.getByLabel('With another model').click();
      await page.getByRole('dialog').getByLabel('Model', { exact: true }).fill('b');
      await page.keyboard.press('Tab');
      await press(page.getByRole('dialog'), 'Run');
      await page.getByText('0% · 0 of 3 passed').waitFor();
      const refund = page.getByRole('row', { name: /^Refund/ }).getByRole('cell');
      await expect
        .poll(() => refund.allInnerTexts())
        .toEqual([expect.stringContaining('No idea'), expect.stringContaining('About your refund')]);
      await page.getByLabel('Publishing needs').selectOption('100');
      await page.getByText('This draft falls short').waitFor();
      await expectAccessible(page);

      await page.getByRole('radio', { name: '3 cases' }).click();
      await press(page, 'Delete Parcel');
      await press(page.getByRole('dialog'), 'Delete');
      await page.getByText('Not run on this draft').waitFor();
      await press(page, 'Publish');
      const review = dialog(page, 'Review and publish');
      await review.getByText('have not been run on this draft').waitFor();
      expect(await review.getByRole('button', { name: 'Publish' }).isDisabled()).toBe(true);
      await press(review, 'Run the cases');
      await review.getByText('100% · 2 of 2 passed').waitFor();
      await press(review, 'Publish');
      await dialog(page, 'Version 1 is live').waitFor();
      expect(world.calls).toEqual([]);
    });

    it('captures a run as a case, and replays real runs before publishing', async () => {
      const world = await service(() => ({ body: { ticket: 7 } }));
      const model = await modelThat((text) => `About your ${text}`);
      const id = await site.api.publish(support(model, world));
      await site.api.run(id, { message: 'order' });
      const run = await site.api.run(id, { message: 'refund' });
      const page = await site.open(`/runs/${run.id}`, DESK);
      await press(page, 'Add as a test');
      expect(await page.getByLabel('JSON of mock 1').inputValue()).toContain('"ticket": 7');
      await press(page, 'Save the case');
      await page.getByText('The case is in').first().waitFor();

      await site.api.ok(
        'PUT',
        `/workflows/${id}`,
        support(model, world, '{{ answer.reply.replace("refund", "money") }}'),
      );
      await page.goto(`/workflows/${id}`);
      await press(page, 'Publish');
      await press(page, 'Replay real runs…');
      await press(page, 'Replay');
      await page.getByText('1 of 2 would differ').waitFor();
      await press(page, 'Details of the replay');
      const row = dialog(page, 'Results: Replay').getByRole('row', { name: /^refund/ });
      expect(await row.innerText()).toMatch(/Was: About your refund\s+Would be: About your money/);
      await expectAccessible(page);
      expect([model.requests.length, world.calls.length]).toEqual([2, 2]);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
