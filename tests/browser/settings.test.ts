import { expect, it } from 'vitest';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { line, set } from '../support/flows';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

describeInBrowser('the workspace pages', (site) => {
  it('shows a key once, and revokes it', async () => {
    const page = await site.open('/keys');
    await press(page, 'New key');
    await page.getByLabel('Name').fill('Shop');
    await page.keyboard.press('Enter');
    const key = await page.getByRole('dialog').locator('pre').first().innerText();
    await expectAccessible(page);
    const headers = { authorization: `Bearer ${key}` };
    const answer = async () => (await fetch(`${site.product.url}/api/v1/me`, { headers })).status;
    expect(await answer()).toBe(200);
    await press(page, 'Done');
    expect(await page.content()).not.toContain(key);

    await press(page, 'Revoke Shop');
    await press(page, 'Revoke');
    await page.getByText('Shop', { exact: true }).waitFor({ state: 'detached' });
    await expect.poll(answer).toBe(401);
  });

  it('searches, duplicates, archives and creates workflows', async () => {
    await site.api.publish(line([set('a', 1)], { name: 'Invoices' }));
    const page = await site.open('/workflows');
    const names = () => page.getByRole('table').getByRole('link').allInnerTexts();
    await page.getByLabel('Search workflows').fill('invo');
    await press(page, 'Actions for Invoices');
    await page.getByRole('menuitem', { name: 'Duplicate' }).click();
    await expect.poll(names, { timeout: 10_000 }).toEqual(['Invoices (copy)', 'Invoices']);
    await press(page, 'Actions for Invoices');
    await page.getByRole('menuitem', { name: 'Archive' }).click();
    await press(page, 'Archive');
    await expect.poll(names, { timeout: 10_000 }).toEqual(['Invoices (copy)']);

    await press(page, 'New workflow');
    await page.waitForURL('/workflows/*');
    const { file } = await site.api.ok('GET', new URL(page.url()).pathname);
    expect(file.nodes).toMatchObject([{ id: 'begin', type: 'start' }]);
  });

  it('remembers a chosen theme over the system’s', async () => {
    const page = await site.open('/settings', { colorScheme: 'light' });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await press(page, 'Account: Operator');
    await page.getByRole('menuitemradio', { name: 'Dark' }).click();
    await page.reload();
    expect(await background()).not.toBe(light);
  });

  it('offers to try again when the server is away', async () => {
    const page = await site.open('/settings');
    await site.api.ok('POST', '/keys', { name: 'Test key' });
    await page.route('**/api/v1/keys', (route) => route.abort());
    await page.getByRole('link', { name: 'API keys' }).click();
    await page.getByText('Millrace could not be reached').waitFor();
    await page.unrouteAll();
    await press(page, 'Try again');
    await page.getByRole('cell', { name: /^Test key/ }).waitFor();
  });

  it('asks for a sign-in when the session ends under an open page', async () => {
    const page = await site.open('/settings');
    await page.getByRole('button', { name: 'Change password' }).waitFor();
    await page.context().clearCookies();
    await page.getByRole('link', { name: 'Variables' }).click();
    await page.waitForURL('/sign-in?next=%2Fvariables');
  });

  it.each([
    ['on a desk, light', { colorScheme: 'light' }],
    ['on a phone, dark', { colorScheme: 'dark', ...PHONE }],
  ])('are accessible and fit %s', { timeout: 90_000 }, async (_, options) => {
    const page = await site.open('/', options);
    for (const path of ['/workflows', '/runs', '/approvals', '/variables', '/credentials', '/keys', '/settings']) {
      await page.goto(path);
      await page.getByRole('heading', { level: 1 }).waitFor();
      await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
      await expectAccessible(page);
      expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth), path).toBe(0);
    }
  });
});
