import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { saying, startingWith } from '../api/samples';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { DESK, press } from './editor';

const names = (page) =>
  expect.poll(() => page.getByRole('table').getByRole('link').allInnerTexts(), { timeout: 10_000 });
const showFolder = (page, name) =>
  page.getByRole('navigation', { name: 'Folders' }).getByRole('button', { name }).click();

async function act(page, workflow, action) {
  await press(page, `Actions for ${workflow}`);
  await page.getByRole('menuitem', { name: action }).click();
}

describeInBrowser('the workflow list', (site) => {
  it('files a workflow in a folder, renames that, and makes an agent in it', async () => {
    await site.api.publish(saying('Hi', 'Réclamations'));
    const page = await site.open('/workflows', DESK);
    await page.getByRole('link', { name: 'Set up a model' }).waitFor();
    await act(page, 'Réclamations', 'Move to folder');
    await page.getByRole('dialog').getByLabel('Folder').fill('Support');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await showFolder(page, 'Support');
    await names(page).toEqual(['Réclamations']);
    await press(page, 'Edit folder');
    await page.getByRole('dialog').getByLabel('Folder').fill('Help & care');
    await press(page, 'Rename');
    await page.waitForURL(/folder=Help/);
    await press(page, 'New agent');
    await page.getByRole('tab', { name: 'Configuration' }).waitFor();
    await page.goBack();
    await names(page).toEqual(['Untitled agent', 'Réclamations']);
    await showFolder(page, 'All');
    await expectAccessible(page);
    await page.getByLabel('Search workflows').fill('care recla');
    await names(page).toEqual(['Réclamations']);
  });

  it('archives, undoes that, and restores from the archive', async () => {
    await site.api.ok('POST', '/workflows?folder=Old', saying('Hi', 'Spare'));
    const page = await site.open('/workflows?folder=Old', DESK);
    await act(page, 'Spare', 'Archive');
    await names(page).toEqual([]);
    await press(page, 'Undo');
    await act(page, 'Spare', 'Archive');
    await showFolder(page, 'Archived');
    await press(page, 'Restore Spare');
    await page.getByText('Nothing is archived').waitFor();
    await showFolder(page, 'Old');
    await names(page).toEqual(['Spare']);
  });

  it('says what an export leaves out, and imports the file by a drop', async () => {
    const written = startingWith('http', { url: 'https://api.test', headers: { Authorization: 'Bearer swordfish' } });
    await site.api.ok('POST', '/workflows?folder=Shop', { ...written, name: 'Orders' });
    const page = await site.open('/workflows?folder=Shop', DESK);
    await act(page, 'Orders', 'Export');
    await page.getByRole('list', { name: 'Left out' }).getByText('Headers › Authorization').waitFor();
    await expectAccessible(page);
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
    const text = readFileSync(await download.path(), 'utf8');
    expect(download.suggestedFilename()).toBe('Orders.millrace.json');
    expect(text).toContain('Bearer ${credential.ORDERS_SAY_AUTHORIZATION}');

    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], 'orders.json'));
      return transfer;
    }, text);
    await page.dispatchEvent('main', 'dragenter', { dataTransfer });
    await page.getByText('Drop to import into Shop').waitFor();
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await names(page).toEqual(['Orders', 'Orders']);
  });

  it("reports on another tool's flow, offers to translate the rest, and exports it once it fits", async () => {
    const headers = [{ key: 'X-Api-Key', value: 'k-0123456789abcdef' }];
    const steps = [
      { type: 'apiCall', config: { url: 'https://example.com/${missing}', method: 'GET', headers } },
      { type: 'code', config: { code: 'def main():\n    return 1' } },
    ];
    const page = await site.open('/workflows');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Import')]);
    await chooser.setFiles({
      name: 'flow.json',
      mimeType: 'application/json',
      buffer: Buffer.from(JSON.stringify({ name: 'Brought', steps })),
    });
    await page.getByRole('list', { name: 'Not translated' }).getByText('no counterpart').waitFor();
    await page.getByRole('list', { name: 'To check' }).getByText('names no variable').waitFor();
    await page.getByText('BROUGHT_CALL_X_API_KEY').waitFor();
    await expectAccessible(page);
    await page.getByRole('link', { name: 'flow.json' }).click();
    await page.locator('[data-id="code"]').click();
    await page.getByRole('region', { name: 'code', exact: true }).getByText('return 1').waitFor();
    await press(page, 'Translate with Copilot');
    await expect
      .poll(() => page.getByRole('complementary', { name: 'Copilot' }).getByRole('textbox').inputValue())
      .toMatch(/placeholder code/);

    const id = new URL(page.url()).pathname.split('/').at(-1);
    await page.goto('/workflows');
    await act(page, 'Brought', 'Export');
    await press(page, 'saved as an AnythingLLM flow');
    await page.getByText('no step like "code"').waitFor();
    await site.api.ok('PUT', `/workflows/${id}`, startingWith('http', { url: 'https://example.com' }));
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'saved as an AnythingLLM flow')]);
    expect(JSON.parse(readFileSync(await download.path(), 'utf8')).steps[1].type).toBe('apiCall');
    await site.api.ok('DELETE', `/workflows/${id}`);
  });

  it('imports the sound files of several, and says where another is damaged', async () => {
    const page = await site.open('/workflows?folder=Inbox', DESK);
    const file = (name, text) => ({ name, mimeType: 'application/json', buffer: Buffer.from(text) });
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Import')]);
    await chooser.setFiles([
      file('bad.json', '{\n"format": 1\n"name": "A"}'),
      file('good.json', JSON.stringify(saying('Hi'))),
    ]);
    await page.getByRole('dialog', { name: 'Imported 1 workflow' }).getByText('line 3, column 1').waitFor();
    await expectAccessible(page);
    await press(page, 'Done');
    await names(page).toEqual(['Greeting']);
  });

  it('draws a long list as it is scrolled, and searches all of it', async () => {
    for (let number = 1; number <= 100; number++) {
      await site.api.ok('POST', '/workflows?folder=Many', saying('Hi', `Flow ${number}.`));
    }
    const page = await site.open('/workflows?folder=Many', DESK);
    await names(page).toHaveLength(40);
    await page.getByRole('main').evaluate((main) => main.scrollTo(0, main.scrollHeight));
    await names(page).toHaveLength(80);
    await page.getByLabel('Search workflows').fill('flow 100.');
    await names(page).toEqual(['Flow 100.']);
  });
});
