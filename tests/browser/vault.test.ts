import { expect, it } from 'vitest';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { line, node, set } from '../support/flows';
import { service } from '../support/scenario';
import { hostOf, provider } from '../vault/provider';
import { inspector, openEditor, press, select } from './editor';

const field = (page, label) => page.getByRole('dialog').getByLabel(label, { exact: true });
const dialogClosed = (page) => page.getByRole('dialog').waitFor({ state: 'detached' });

async function fill(page, values) {
  for (const [label, text] of Object.entries(values)) await field(page, label).fill(text);
}

describeInBrowser(
  'credentials and variables',
  (site) => {
    it('takes a credential from the Studio to a test, an edit and a deletion that warns', async () => {
      const shop = await service(({ headers }) => ({ status: headers['x-api-key'] === 'first-secret' ? 200 : 401 }));
      const { page, saved } = await openEditor(
        site,
        line([node('call', 'http', { url: shop.url })], { name: 'Orders' }),
      );
      await select(page, 'call');
      await inspector(page).getByLabel('Credential', { exact: true }).selectOption('New credential…');
      await field(page, 'Type').selectOption('API key');
      await fill(page, { Name: 'SHOP', Key: 'first-secret', Hosts: 'a*b', 'Address to test': shop.url });
      await press(page, 'Save');
      await page.getByText('Write a host, such as').waitFor();
      await expectAccessible(page);
      await fill(page, { Hosts: shop.url });
      await press(page, 'Save');
      await saved((draft) => draft.nodes[1].config.credential).toBe('SHOP');
      await inspector(page).getByRole('switch', { name: 'Pagination' }).click();
      await inspector(page).getByLabel('Next page by').selectOption('cursor');
      await inspector(page).getByRole('switch', { name: 'Rate limit' }).click();
      await saved((draft) => draft.nodes[1].config).toMatchObject({ pagination: { by: 'cursor' }, rateLimit: {} });
      await expectAccessible(page);

      await page.goto('/credentials');
      await press(page, 'Test SHOP');
      await page.getByText(`SHOP works. ${hostOf(shop)} answered 200.`, { exact: true }).waitFor();
      await press(page, 'New credential');
      await fill(page, { Name: 'SHOP', Secret: 'second-secret', Hosts: '*' });
      await press(page, 'Save');
      await page.getByText('A credential named SHOP exists').waitFor();
      await press(page, 'Cancel');

      await press(page, 'Edit SHOP');
      expect(await field(page, 'Key').inputValue()).toBe('');
      await fill(page, { Hosts: `${hostOf(shop)}, example.com` });
      await press(page, 'Save');
      await page.getByText('Enter the secret again').waitFor();
      await expectAccessible(page);
      expect(await page.content()).not.toContain('first-secret');
      await press(page, 'Cancel');

      await press(page, '1 use of SHOP');
      await page.getByRole('link', { name: 'Orders' }).waitFor();
      await expectAccessible(page);
      await page.keyboard.press('Escape');
      await press(page, 'Delete SHOP');
      await page.getByText('It is used by “Orders”').waitFor();
      await press(page, 'Delete');
      await page.getByText('No credentials yet').waitFor();
    });

    it('asks where a written key may go, if its address does not say', async () => {
      const call = node('call', 'mcp', { url: '{{ $json.url }}', bearer: 'written-key', operation: 'list' });
      const { page, saved } = await openEditor(site, line([call]));
      await select(page, 'call');
      await press(page, 'Move to Credentials');
      await inspector(page).getByLabel('Only for').fill('mcp.example.com');
      await press(page, 'Store');
      await saved((draft) => draft.nodes[1].config.bearer).toBe('${credential.BEARER_TOKEN}');
      expect((await site.api.ok('GET', '/credentials')).items).toMatchObject([{ hosts: ['mcp.example.com'] }]);
      await site.api.ok('DELETE', '/credentials/BEARER_TOKEN?force=true');
    });

    it('connects OAuth2 at the provider, and stores a mail server, on a phone', async () => {
      const { credential } = await provider();
      const page = await site.open('/credentials', { ...PHONE, colorScheme: 'dark' });
      await press(page, 'New credential');
      await field(page, 'Type').selectOption('OAuth2');
      await press(page, 'Google Sheets');
      expect(await field(page, 'Hosts').inputValue()).toBe('sheets.googleapis.com');
      await fill(page, {
        Name: 'SHEETS',
        'Client ID': 'millrace',
        'Authorisation URL': credential.authorizeUrl,
        'Token URL': credential.tokenUrl,
      });
      await expectAccessible(page);
      await press(page, 'Save');
      await press(page, 'Connect SHEETS');
      await page.getByText('Connected', { exact: true }).waitFor();
      await press(page, 'Test SHEETS');
      await page.getByText('SHEETS works. The provider gave a new token.', { exact: true }).waitFor();
      await page.goto('/credentials/connected?error=access_denied');
      await page.getByText('Access was not granted').waitFor();
      await expectAccessible(page);

      await page.getByRole('link', { name: 'Back to Credentials' }).click();
      await press(page, 'New credential');
      await field(page, 'Type').selectOption('Mail');
      await fill(page, {
        Name: 'POST',
        User: 'me',
        Password: 'hush',
        'SMTP server': 'smtp.example.com',
        From: 'me@example.com',
      });
      await field(page, 'SMTP encryption').selectOption('STARTTLS');
      await press(page, 'Save');
      await dialogClosed(page);
      await press(page, 'Edit POST');
      await fill(page, { From: 'us@example.com' });
      await press(page, 'Save');
      await dialogClosed(page);
      const [{ settings }] = (await site.api.ok('GET', '/credentials')).items;
      expect(settings).toEqual({
        user: 'me',
        from: 'us@example.com',
        smtp: { host: 'smtp.example.com', port: 587, tls: 'starttls' },
      });
      await press(page, 'Edit POST');
      await field(page, 'Use no password').click();
      await press(page, 'Save');
      await dialogClosed(page);
      // A stored password would have to be entered again for another user.
      await site.api.ok('PUT', '/credentials/POST', { type: 'mail', ...settings, user: 'other' });
      await expectAccessible(page);
    });

    it('edits a prompt, counts its tokens, and goes from a run to the revision that it read', async () => {
      const first = 'Be brief.\n<b>Be kind.</b> <|endoftext|>';
      const page = await site.open('/variables');
      await press(page, 'New variable');
      await fill(page, { Name: 'my tone', Value: 'Hello world' });
      await page.getByText('2 tokens').waitFor();
      await fill(page, { Value: first });
      await press(page, 'Save');
      await page.getByText('letters, digits and _, and do not').waitFor();
      await page.getByText(/^1\d tokens/).waitFor();
      await expectAccessible(page);
      await fill(page, { Name: 'TONE' });
      await field(page, 'Type').selectOption('JSON');
      await press(page, 'Save');
      await page.getByText('This is not valid JSON').waitFor();
      await field(page, 'Type').selectOption('Prompt');
      await press(page, 'Save');
      await dialogClosed(page);
      const id = await site.api.publish(line([set('say', '${variable.TONE}')], { name: 'Greeter' }));
      const run = await site.api.run(id);
      expect(run.output).toBe(first);

      await press(page, 'Edit TONE');
      await fill(page, { Value: first.replace('brief', 'thorough') });
      await page.keyboard.press('Escape');
      await press(page, 'Go back');
      await site.api.ok('PUT', '/variables/TONE', { type: 'prompt', value: 'Be quick.' });
      await press(page, 'Save');
      await press(page, 'save over it');
      await dialogClosed(page);

      await page.goto(`/runs/${run.id}`);
      await press(page, 'Variables at revision 1');
      await page.getByText('Changed since').waitFor();
      await expectAccessible(page);
      await page.getByRole('link', { name: 'TONE, revision 1' }).click();
      await page.getByRole('radio', { name: 'Changes since' }).click();
      expect([await page.locator('del').innerText(), await page.locator('ins').innerText()]).toEqual([
        'brief',
        'thorough',
      ]);
      await page.getByRole('button', { name: /^Revision 3.*operator@example\.com/ }).waitFor();
      await expectAccessible(page);
      await page.getByRole('tab', { name: 'Where it is used' }).click();
      await page.getByRole('link', { name: 'Greeter' }).waitFor();
      await page.getByRole('tab', { name: 'History' }).click();
      await press(page, 'Restore revision 1');
      await dialogClosed(page);
      expect((await site.api.run(id)).output).toBe(first);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
