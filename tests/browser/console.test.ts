import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeInBrowser, expectAccessible, OPERATOR, PHONE } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';
import { get, line } from '../support/flows';
import { type Mailpit, startMailpit } from '../support/mailpit';
import { describeWithProgram } from '../support/programs';
import { service } from '../support/scenario';
import { DESK } from './editor';

const click = (page, name, role = 'button') => page.getByRole(role, { name, exact: true }).click();
const see = (page, text) => page.getByText(text).first().waitFor();
const tab = (page, name) => click(page.getByRole('navigation', { name: 'Console' }), name, 'link');

async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) await scope.getByLabel(label, { exact: true }).fill(value);
}

describeWithProgram('mailpit', 'with a mail server', (program) => {
  let mailpit: Mailpit;
  beforeAll(async () => {
    mailpit = await startMailpit(program);
  });
  afterAll(() => mailpit.stop());

  describeInBrowser("the operator's console", (site) => {
    it('sets up mail, and shows that in the health checks', async () => {
      const page = await site.open('/workflows', DESK);
      await click(page, 'Console', 'link');
      await tab(page, 'Health');
      await see(page, 'No mail server is set');
      await expectAccessible(page);

      await tab(page, 'Mail');
      await fill(page, { Host: mailpit.host, Port: `${mailpit.port}`, Sender: 'flows@example.com' });
      await page.getByLabel('Your Millrace password').fill(OPERATOR.password);
      await click(page, 'Save');
      await click(page, 'Send a test');
      await page.getByRole('alert').getByText('STARTTLS').waitFor();
      await expectAccessible(page);
      await page.getByLabel('Encryption').selectOption('None');
      await page.getByLabel('Your Millrace password').fill(OPERATOR.password);
      await Promise.all([page.waitForResponse((answer) => answer.request().method() === 'PUT'), click(page, 'Save')]);
      await click(page, 'Send a test');
      await mailpit.mailTo(OPERATOR.email, /test/);

      await tab(page, 'Health');
      await see(page, `Sent through ${mailpit.host}`);
    });

    it('offers a model, with which a workspace then chats without a key', async () => {
      const provider = await fakeCompletions(() => ({ say: 'On the house' }));
      const page = await site.open('/console/models', DESK);
      await click(page, 'Offer a model');
      const form = page.getByRole('dialog');
      await fill(form, {
        Name: 'house',
        'Model at the provider': 'a',
        'API key': 'sk-own',
        'Input price': '2',
        'Output price': '8',
      });
      await form.getByLabel('For', { exact: true }).selectOption('Every workspace');
      await form.getByLabel('Provider', { exact: true }).selectOption('OpenAI-compatible');
      await click(form, 'Test');
      await see(form, 'This provider has no usual address');
      await fill(form, { 'Base URL': provider.config.baseUrl });
      await click(form, 'Test');
      await see(form, 'It answered in');
      await expectAccessible(page);
      await click(form, 'Save');
      await page.getByRole('row', { name: /house.*\$2\.00 \/ \$8\.00/ }).waitFor();
      await tab(page, 'Sign-up');
      await see(page, 'Whoever signs up can spend on your keys');
      await expectAccessible(page);

      await page.goto('/welcome');
      await see(page, '$2.00 in, $8.00 out');
      await click(page, 'Test it and start chatting');
      await page.getByRole('textbox', { name: 'Message', exact: true }).fill('Hello');
      await page.keyboard.press('Enter');
      await see(page, 'On the house');

      await page.goto('/settings');
      await click(page, 'Browse models');
      await page.getByRole('option', { name: /house/ }).click();
      expect(await page.getByLabel('Base URL').count()).toBe(0);
      expect(provider.calls.at(-1).headers.authorization).toBe('Bearer sk-own');
    });

    it('grants a host, a command and a cap, and suspends a workspace, whose members see and dismiss the alert', async () => {
      const intranet = await service();
      const id = await site.api.publish(line([get('read', intranet)]));
      const page = await site.open('/console', DESK);
      await page.getByLabel('Search workspaces').fill('nobody');
      await see(page, 'No workspace matches');
      await page.getByLabel('Search workspaces').fill(OPERATOR.email);
      await click(page, "Operator's workspace", 'link');

      await fill(page, { Host: intranet.url });
      await click(page, 'Allow host');
      await see(page, 'Write a host, or host:port');
      await fill(page, { Host: `127.0.0.1:${intranet.port}` });
      await page.keyboard.press('Enter');
      await page.getByRole('button', { name: `Remove 127.0.0.1:${intranet.port}` }).waitFor();
      expect((await site.api.run(id)).status).toBe('succeeded');
      await click(page, 'Allow a command');
      await fill(page.getByRole('dialog'), { Command: 'mcp-server-time', Arguments: '--local-timezone\nUTC' });
      await page.getByLabel('Your Millrace password').fill(OPERATOR.password);
      await click(page, 'Allow');
      await see(page, 'mcp-server-time --local-timezone UTC');
      await fill(page, { 'Monthly cap, in dollars': '25' });
      await click(page, 'Save cap');
      await see(page, 'The cap is saved.');
      await expectAccessible(page);
      await click(page, `Remove 127.0.0.1:${intranet.port}`);
      await expect.poll(async () => (await site.api.run(id)).error?.code).toBe('HOST_NOT_ALLOWED');

      await click(page, 'Suspend…');
      await fill(page.getByRole('dialog'), { Reason: 'The March invoice is unpaid.' });
      await click(page, 'Suspend');
      await mailpit.mailTo(OPERATOR.email, /suspended/);
      const phone = await site.open('/workflows', { ...PHONE, colorScheme: 'dark' });
      await see(phone, 'so nothing runs. The March invoice is unpaid.');
      await phone.getByRole('button', { name: /Alerts, \d+ open/ }).click();
      const dismiss = phone.getByRole('button', { name: /Dismiss “The operator has suspended/ });
      await dismiss.waitFor();
      await expectAccessible(phone);
      await dismiss.click();
      await dismiss.waitFor({ state: 'detached' });
      await click(page, 'End the suspension');
      await page.getByText('so nothing runs').waitFor({ state: 'detached' });
    });

    it('exports and erases a workspace, as its owner and as the operator', async () => {
      const [first] = [
        await site.api.ok('POST', '/workspaces', { name: 'Tea' }),
        await site.api.ok('POST', '/workspaces', { name: 'Coffee' }),
      ];
      const page = await site.open(`/settings?workspace=${first.id}`, DESK);
      const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'Export', 'link')]);
      expect([download.suggestedFilename(), await download.failure()]).toEqual([
        expect.stringMatching(/^Tea-.*\.tar\.gz$/),
        null,
      ]);

      async function erase(name) {
        await click(page, 'Erase…');
        expect(await page.getByRole('button', { name: 'Erase for good' }).isDisabled()).toBe(true);
        await fill(page, { 'Type its name to confirm': name });
        await expectAccessible(page);
        await click(page, 'Erase for good');
        await see(page, `“${name}” is erased.`);
      }
      await erase('Tea');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      await page.goto('/console');
      await click(page, 'Coffee', 'link');
      await erase('Coffee');
      await page.waitForURL('/console/workspaces');
      await expect
        .poll(() => page.getByRole('row').allInnerTexts())
        .toEqual([expect.any(String), expect.stringContaining('Operator')]);
    });
  });
});
