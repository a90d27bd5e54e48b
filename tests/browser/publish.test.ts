import { execFile } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { freePorts } from '../support/daemon';
import { flow, node } from '../support/flows';

const fields = [
  { name: 'email', type: 'email', label: 'E-mail address', help: 'Our answer goes there.' },
  { name: 'product', type: 'choice', label: 'Product', choices: ['Kettle', 'Toaster'] },
  { name: 'message', type: 'longText', label: 'What happened?' },
  { name: 'photo', type: 'file', label: 'Photo', optional: true },
  { name: 'urgent', type: 'checkbox', label: 'It is urgent' },
];
const triggers = [
  node('hook', 'webhook', { proof: 'github' }),
  node('contact', 'form', { title: 'Report a fault', description: 'We answer within a day.', fields }),
  node('daily', 'schedule', { cron: '30 8 * * 1-5', timeZone: 'Europe/Warsaw' }),
  node('inbox', 'inbound-mail', { credential: 'SUPPORT' }),
  node('broken', 'on-failure'),
  node('sample', 'inject', { value: { message: 'Injected' } }),
];
const reply = node('reply', 'respond', {
  body: '<script>document.title = "ran"</script>Got {{ begin.text }}',
  headers: { 'Content-Type': 'text/html' },
});
const desk = {
  ...flow([], triggers.map(({ id }) => `${id}>reply`).join(' '), { name: 'Support desk' }),
  nodes: [...triggers, reply],
};

describeInBrowser(
  'triggers',
  (site) => {
    it('are tried in the Studio, published, used from their snippets, and watched on the Publish page', async () => {
      const [port] = await freePorts(1);
      const account = {
        type: 'mail',
        imap: { host: '127.0.0.1', port, tls: 'off' },
        user: 'support',
        password: 'unused',
      };
      await site.api.ok('PUT', '/credentials/SUPPORT', account);
      const { id } = await site.api.ok('POST', '/workflows', desk);
      const page = await site.open(`/workflows/${id}/publish`, { viewport: { width: 1366, height: 800 } });
      const press = (name, role = 'button') => page.getByRole(role, { name, exact: true }).click();
      const way = (name) => page.getByRole('navigation', { name: 'Ways in' }).getByRole('button', { name }).click();
      const snippet = (text) => page.locator('pre', { hasText: text }).first().innerText();
      await page.getByText('Not published yet').waitFor();
      await page.getByRole('link', { name: 'Edit in the Studio' }).click();

      await page.locator('.react-flow__node[data-id=daily]').click();
      await page.getByRole('list', { name: 'Next runs' }).getByText(/8:30/).first().waitFor();
      await page.getByRole('textbox', { name: 'Time zone' }).fill('Mars/Olympus');
      await page.getByText('There is no time zone').first().waitFor();
      await page.getByRole('button', { name: 'Checks 1 blocking' }).waitFor();
      await page.getByRole('textbox', { name: 'Time zone' }).fill('Europe/Warsaw');
      await press('Test');
      for (const [trigger, said] of [
        ['daily', /Got .*scheduledAt/],
        ['hook', /Got .*example/],
        ['inbox', /Got Order 1042/],
        ['broken', /Got Orders failed/],
        ['sample', /Got Injected/],
        ['contact', /Got Some text/],
      ]) {
        await page.getByRole('combobox', { name: 'Trigger' }).selectOption(trigger);
        await press('Run test');
        await page.getByText(said).first().waitFor();
      }
      await expectAccessible(page);
      await press('Publish');
      await page.getByRole('link', { name: 'All channels and their addresses' }).click();

      await press('Show the secret');
      const [secret, url, command] = [await snippet('mrc_'), await snippet('/hooks/'), await snippet('curl')];
      const curl = (SECRET) => promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH, SECRET } });
      expect((await curl(secret)).stdout).toContain('Got {"example":"value"}');
      await expectAccessible(page);
      expect((await curl('wrong')).stdout).toContain('UNAUTHORIZED');
      await press('Deliveries', 'tab');
      await page.getByRole('row', { name: /Refused The signature does not match/ }).waitFor();
      await page.getByRole('link', { name: 'Open the run, succeeded' }).waitFor();
      await page.getByText('The last delivery was refused').waitFor();
      await press('Limits', 'tab');
      await press('Change');
      await page.getByLabel('Dollars a day').fill('1.5');
      await press('Save');
      await page.getByText('The cap is saved.').first().waitFor();
      await page.getByLabel('Deliveries a minute').fill('60');
      await press('Save the limit');
      await page.getByText('The limit is saved.').first().waitFor();
      await press('On', 'switch');
      await page.getByRole('heading', { name: 'Webhook Off' }).waitFor();
      expect((await curl(secret)).stdout).toContain('CHANNEL_OFF');
      const [hook] = (await site.api.ok('GET', `/workflows/${id}/channels`)).items;
      expect([hook.perMinute, (await site.api.ok('GET', `/caps/${hook.id}`)).usd]).toEqual([60, 1.5]);
      await press('On', 'switch');

      await page.emulateMedia({ colorScheme: 'dark' });
      await way('Schedule');
      await page.getByRole('list', { name: 'Next runs' }).getByText(/8:30/).first().waitFor();
      await way('Inbound Mail');
      await press('Look now');
      await page.getByRole('alert').getByText('Could not connect to 127.0.0.1').waitFor();
      await expectAccessible(page);
      await way('On Failure');
      await page.getByText('Every workflow of this workspace.').waitFor();
      await way('REST API');
      expect(await snippet('curl')).toContain(`/workflows/${id}/runs`);
      await way('Form');
      const formUrl = await snippet('/forms/');
      await page.setViewportSize(PHONE.viewport);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
      const ways = page.getByRole('navigation', { name: 'Ways in' });
      expect(await ways.evaluate((nav) => nav.scrollWidth - nav.clientWidth)).toBe(0);

      await page.goto(formUrl);
      await page.getByLabel('E-mail address').fill('customer@example.com');
      await page.getByLabel('Product').selectOption('Kettle');
      await page.getByLabel('What happened?').fill('a leak');
      await page
        .getByLabel('Photo')
        .setInputFiles({ name: 'leak.png', mimeType: 'image/png', buffer: Buffer.from('x') });
      await expectAccessible(page);
      await press('Send');
      await page.getByRole('status').getByText('Got a leak').waitFor();

      // A browser that is led to a Respond's HTML runs none of it.
      const signature = `sha256=${createHmac('sha256', secret).update('').digest('hex')}`;
      await page.route(url, (route) =>
        route.continue({ method: 'POST', headers: { 'x-hub-signature-256': signature } }),
      );
      await page.goto(url);
      await page.getByText('Got').waitFor();
      expect(await page.title()).toBe('');
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
