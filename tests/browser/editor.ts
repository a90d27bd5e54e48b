// What the editor's tests share.
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { Site } from '../support/browser';

export const DESK = { viewport: { width: 1440, height: 900 } };

export const press = (scope: Page | Locator, name: string) => scope.getByRole('button', { name, exact: true }).click();
export const card = (page: Page, id: string) => page.locator(`.react-flow__node[data-id="${id}"]`);
export const port = (page: Page, id: string, name: string) => card(page, id).locator(`[data-handleid="${name}"]`);
export const inspector = (page: Page) => page.getByRole('complementary', { name: 'Inspector' });
export const textbox = (page: Page, name: string) => inspector(page).getByRole('textbox', { name, exact: true });
export const select = (page: Page, id: string) => card(page, id).getByText(id, { exact: true }).first().click();

export async function type(page: Page, label: string, text: string) {
  await textbox(page, label).click();
  await page.keyboard.type(text);
}

export async function pickFromMenu(page: Page, search: string) {
  await page.getByRole('dialog').getByRole('combobox').fill(search);
  await page.keyboard.press('Enter');
}

export async function openEditor(site: Site, file: WorkflowFile, options?: BrowserContextOptions) {
  const { id } = await site.api.ok('POST', '/workflows', file);
  const path = `/workflows/${id}`;
  const page = await site.open(path, { ...DESK, ...options });
  await card(page, 'begin').waitFor();
  const draft = async (): Promise<WorkflowFile> => (await site.api.ok('GET', path)).file;
  return {
    page,
    path,
    /** Waits for the server's draft to meet an expectation. */
    saved: <Part>(part: (file: WorkflowFile) => Part) =>
      expect.poll(async () => part(await draft()), { timeout: 10_000 }),
  };
}

/** From now on, each script that holds this text fails to arrive. */
export const loseScript = (page: Page, text: string) =>
  page.route('**/*.js', async (route) => {
    const response = await route.fetch();
    await ((await response.text()).includes(text) ? route.abort() : route.fulfill({ response }));
  });

export async function centreOf(locator: Locator) {
  const { x, y, width, height } = (await locator.boundingBox()) ?? expect.fail('It is not on screen.');
  return { x: x + width / 2, y: y + height / 2 };
}

export async function drag(page: Page, locator: Locator, to: { x: number; y: number }) {
  await locator.hover();
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 20 });
  await page.mouse.up();
}

export async function expectLightScript(page: Page) {
  await page.waitForLoadState('networkidle');
  const bytes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => name.endsWith('.js'))
      .reduce((sum, script) => sum + script.decodedBodySize, 0),
  );
  expect(bytes).toBeGreaterThan(500_000);
  expect(bytes).toBeLessThan(1_500_000);
}
