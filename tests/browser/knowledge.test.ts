import { expect, it } from 'vitest';
import { newAgentFile } from '@/lib/graph/editing/agent';
import { pdf, say } from '../documents/files';
import { fakeHttpBackend, KEY } from '../knowledge/fake-backends';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { fakeSite, page as html } from '../knowledge/ingesting';
import { newStore } from '../knowledge/stores';
import { scriptedModel } from '../support/agent';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { latch } from '../support/scenario';
import { DESK, press } from './editor';

const file = (name, content) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
const rowOf = (page, name) => page.getByRole('row').filter({ hasText: name });
const tab = (page, name) => page.getByRole('tab', { name }).click();
const HANDBOOK = ['Holidays are thirty days a year', 'Parking is free for staff', 'Lunch is at noon'];

describeInBrowser(
  'the Knowledge pages',
  (site) => {
    it('make a store, take files, stop at the budget, go on, and show chunks and scores', async () => {
      const answering = latch();
      const model = await fakeEmbedder({ before: () => answering });
      const page = await site.open('/workflows', DESK);
      await page.getByRole('link', { name: 'Knowledge' }).click();
      await page.getByText('No stores yet').waitFor();
      await press(page, 'New store');
      await page.getByLabel('Name').fill('handbook');
      await page.getByLabel('Provider').selectOption('generic-url');
      await page.getByLabel('Base URL').fill(model.config.baseUrl);
      await page.getByLabel('Embedding model').fill('bag');
      await page.getByLabel('Your price').fill('1000');
      await page.getByLabel('Budget, in dollars').pressSequentially('0.15');
      await page.getByText('Chunking and backend').click();
      await page.getByLabel('Overlap').fill('900');
      await press(page, 'Create store');
      await page.getByText('at most half the chunk size').waitFor();
      await expectAccessible(page);
      await page.getByLabel('Overlap').fill('0');
      await press(page, 'Create store');
      await page.getByText('Drop files anywhere').waitFor();

      const drop = (...files) => page.locator('input[type=file]').setInputFiles(files);
      const book = pdf(HANDBOOK.map((text) => ({ content: say(text, 72, 700) })));
      await drop(file('book.pdf', book), file('torn.pdf', '%PDF-1.7 torn'), file('long.txt', 'word '.repeat(40)));
      await rowOf(page, 'book.pdf').getByText('0 of 3 chunks').waitFor();
      await rowOf(page, 'long.txt').getByText('Queued').waitFor();
      answering.open();
      await rowOf(page, 'book.pdf').getByText('$0.072').waitFor();
      await page.getByText('Cannot read "torn.pdf"').waitFor();
      await rowOf(page, 'long.txt').getByText('$0.15 a month').waitFor();
      await expectAccessible(page);

      await tab(page, 'Settings');
      await page.getByLabel('Budget, in dollars').fill('5');
      await tab(page, 'Sources');
      await tab(page, 'Settings');
      expect(await page.getByLabel('Budget, in dollars').inputValue()).toBe('5');
      await press(page, 'Save');
      await page.getByText('of $5.00').waitFor();
      await expectAccessible(page);
      await tab(page, 'Ingestion');
      await press(page, 'Retry long.txt');
      await rowOf(page, 'long.txt').getByText('Succeeded').waitFor();
      await drop(file('long.txt', 'Another text'));
      await page.getByText('“long.txt” is already here').waitFor();
      await press(page, 'Keep both');
      await rowOf(page, 'long (2).txt').getByText('Succeeded').waitFor();

      await tab(page, 'Query');
      await page.getByRole('textbox', { name: 'Query' }).fill('parking');
      await page.getByLabel('Keyword weight').fill('0.5');
      await press(page, 'Search');
      await page.getByRole('listitem').filter({ hasText: 'Parking' }).getByText('1.000').waitFor();
      await expectAccessible(page);
      await page.getByLabel('Keyword weight').fill('1');
      await page.getByText('Search again to apply this').waitFor();
      await press(page, 'book.pdf, page 2');
      await page.getByRole('dialog').getByText(HANDBOOK[2]).waitFor();
      await page.getByRole('link', { name: 'Show its source' }).click();
      await page.getByRole('list', { name: 'Chunks' }).getByText('Page 3').waitFor();
      await page.goto(page.url().replace(/source=\w+/, 'source=removed'));
      await page.getByText('This source is no longer in the store').waitFor();
      await press(page, 'All sources');
      await page.getByLabel('Find a source').fill('LONG (');
      await rowOf(page, 'book.pdf').waitFor({ state: 'detached' });
      await press(page, 'Remove long (2).txt');
      await press(page, 'Remove');
      await page.getByText('No source has that in its name').waitFor();
    }, 90_000);

    it('crawl a site on a phone, name its failed pages, move the store and delete it', async () => {
      const web = await fakeSite({ '/': html('Home', '/a', '/broken'), '/a': html('A'), '/broken': 500 });
      const store = await newStore(site.api, (await fakeEmbedder()).config, 'site');
      const page = await site.open(`/knowledge/${store.id}`, { ...PHONE, colorScheme: 'dark' });
      await press(page, 'Add from the web');
      await page.getByLabel('URL').fill(web.url);
      await page.getByRole('switch', { name: 'Crawl the site' }).tap();
      await page.getByLabel('Read it again').selectOption('Every day');
      await expectAccessible(page);
      await press(page, 'Add');
      await page.getByText('Every day, next').waitFor();
      await press(page, '1 page failed');
      await page.getByText('/broken answered 500').waitFor();
      await press(page, 'Close');
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);

      const [service, moving] = [await fakeHttpBackend(), latch()];
      service.hooks.before = (path) => (path === '/upsert' ? moving : undefined);
      await site.api.ok('PUT', '/credentials/VECTORS', { type: 'secret', value: KEY });
      await tab(page, 'Settings');
      await page.getByLabel('Backend').selectOption('HTTP service');
      await page.getByLabel('Service URL').fill(service.url);
      await page.getByLabel('Its key').selectOption('VECTORS');
      await press(page, 'Switch backend');
      await page.getByRole('progressbar', { name: 'Moving to HTTP service' }).waitFor();
      moving.open();
      await page.getByRole('progressbar').waitFor({ state: 'detached' });
      expect([service.size(), (await store.view()).backend.type]).toEqual([2, 'http']);

      await press(page, 'Delete store');
      await press(page, 'Delete');
      await page.waitForURL('/knowledge');
      await page.goto(`/knowledge/${store.id}`);
      await page.getByText('No such store').waitFor();
    }, 60_000);

    it("give an agent a store, and open the passages that it cites, in the Playground and in a run's step", async () => {
      const store = await newStore(site.api, (await fakeEmbedder()).config, 'staff');
      await store.insert(HANDBOOK.map((text, index) => ({ source: 'rules.pdf', page: index + 1, text })));
      const model = await scriptedModel(({ messages }) =>
        messages.at(-1).role === 'tool'
          ? { say: 'It is free.' }
          : { calls: [['search_knowledge', { query: 'parking' }]] },
      );
      const { id } = await site.api.ok('POST', '/workflows', newAgentFile('Helper', model.config));
      const page = await site.open(`/workflows/${id}?panel=playground`, DESK);
      const tools = page.getByRole('region', { name: 'Tools' });
      await tools.getByRole('button', { name: /^Add.*Knowledge/i }).click();
      await press(tools, 'Browse stores');
      await page.getByRole('option', { name: 'staff' }).click();

      const chat = page.getByRole('complementary', { name: 'Playground' });
      await chat.getByRole('textbox', { name: 'Message' }).fill('Is parking free?');
      await press(chat, 'Send');
      const cited = (scope) => scope.getByRole('button', { name: /rules.pdf, page 2/ });
      await cited(chat).click();
      await page.getByRole('dialog').getByText(HANDBOOK[0]).waitFor();
      expect(await page.getByRole('blockquote').textContent()).toBe(HANDBOOK[1]);
      await expectAccessible(page);

      await store.remove('rules.pdf');
      await page.goto(`/runs/${(await site.api.ok('GET', '/runs')).items[0].id}?step=agent`);
      await cited(page).last().click();
      await page.getByText('Its source has since been changed or removed').waitFor();
      expect(await page.getByRole('blockquote').textContent()).toBe(HANDBOOK[1]);
    }, 60_000);
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
