import { expect, it } from 'vitest';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { line, node, set } from '../support/flows';
import { inspector, loseScript, openEditor, press, select, textbox } from './editor';

const FILE = line([set('a', 1)]);
const name = (file) => file.name;
const status = (page, text) =>
  page.getByRole('status', { name: 'Save status' }).getByText(text, { exact: true }).waitFor();
const conflict = (page) => page.getByText('Someone else has changed this workflow.', { exact: true }).waitFor();
const onSave = (page, path, handle) =>
  page.route(`**/api/v1${path}`, (route) => (route.request().method() === 'PUT' ? handle(route) : route.continue()));

describeInBrowser('the editor’s saving', (site) => {
  it('saves the name and the budget, and never a value that a file cannot hold', async () => {
    const { page, saved } = await openEditor(site, FILE);
    await textbox(page, 'US dollars').pressSequentially('0.05');
    await textbox(page, 'Tokens').fill('1.5');
    await page.getByText('Give a whole number above 0.').waitFor();
    await textbox(page, 'Name').fill('');
    await page.getByText('A workflow needs a name.').waitFor();
    await saved((file) => [file.name, file.budgetUsd, file.budgetTokens]).toEqual(['Flow', 0.05, undefined]);
    await expectAccessible(page);
  });

  it('goes on saving when the text editor cannot be fetched', async () => {
    const { page, saved } = await openEditor(site, line([node('a', 'message', { text: 'Hi' })]));
    await loseScript(page, 'cm-scroller');
    await select(page, 'a');
    await inspector(page).locator('textarea[aria-label=Text]').fill('Hello');
    await saved((file) => file.nodes[1].config.text).toBe('Hello');
  });

  it('asks before it overwrites another editor, and can keep either draft', async () => {
    const { page, path, saved } = await openEditor(site, FILE);
    await site.api.ok('PUT', path, { ...FILE, name: 'Theirs' });
    await textbox(page, 'Name').fill('Mine');
    await conflict(page);
    await saved(name).toBe('Theirs');
    await press(page, 'Load theirs');
    await page.getByRole('heading', { name: 'Theirs' }).waitFor();
    await press(page, 'Undo');
    await saved(name).toBe('Mine');

    await site.api.ok('PUT', path, { ...FILE, name: 'Theirs again' });
    await textbox(page, 'Name').fill('Mine again');
    await press(page, 'Keep mine and overwrite theirs');
    await saved(name).toBe('Mine again');
  });

  it('does not publish a draft that it has not shown', async () => {
    const { page, path, saved } = await openEditor(site, FILE);
    await site.api.ok('PUT', path, { ...FILE, name: 'Theirs' });
    await press(page, 'Publish');
    await conflict(page);
    expect((await site.api.ok('GET', path)).publishedVersion).toBe(null);
    await press(page, 'Keep mine and overwrite theirs');
    await saved(name).toBe('Flow');
  });

  it('says when a save fails, and tries again by itself', async () => {
    const { page, path, saved } = await openEditor(site, FILE);
    await onSave(page, path, (route) => route.abort());
    await textbox(page, 'Name').fill('Patient');
    await page.getByText('Your changes are not saved.').waitFor();
    await page.unrouteAll();
    await saved(name).toBe('Patient');
    await status(page, 'Saved');
  });

  it('does not take its own save, whose answer was lost, for another editor’s', async () => {
    const { page, path, saved } = await openEditor(site, FILE);
    await onSave(page, path, (route) => route.fetch().then(() => route.abort()));
    await textbox(page, 'Name').fill('First');
    await status(page, 'Not saved');
    await textbox(page, 'Name').fill('Second');
    await page.unrouteAll({ behavior: 'wait' });
    await saved(name).toBe('Second');
  });

  it('saves on leaving, and brings back edits that could not be saved', async () => {
    const { page, path, saved } = await openEditor(site, FILE);
    await textbox(page, 'Name').fill('Left at once');
    await page.getByRole('main').getByRole('link', { name: 'Workflows' }).click();
    await saved(name).toBe('Left at once');

    await page.goBack();
    await onSave(page, path, (route) => route.abort());
    await textbox(page, 'Name').fill('Stranded');
    await status(page, 'Not saved');
    page.once('dialog', (dialog) => dialog.accept());
    await page.goto('/workflows');
    await page.unrouteAll();
    await page.goto(path);
    await saved(name).toBe('Stranded');
  });

  it('loses no edit when a part of the editor cannot be fetched', async () => {
    const { page, path, saved } = await openEditor(site, FILE);
    await page.route(/_next|api/, (route) => route.abort());
    await textbox(page, 'Name').fill('Offline');
    await select(page, 'a');
    await inspector(page).getByText('could not be loaded').waitFor();
    await page.unrouteAll();
    await page.goto(path);
    await saved(name).toBe('Offline');
  });

  it('says so when there is no such workflow', async () => {
    const page = await site.open('/workflows/wf_absent');
    await page.getByRole('heading', { name: 'There is no such workflow' }).waitFor();
  });
});
