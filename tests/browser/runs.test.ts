import { expect, it } from 'vitest';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { ask, flow, get, line, node, set } from '../support/flows';
import { sendEvents, sendJson, serve } from '../support/loopback';
import { card, centreOf } from './editor';

const DOT = 'R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7';

const status = (page, text) => page.getByRole('definition').filter({ hasText: text }).waitFor();
const region = (page, name) => page.getByRole('region', { name, exact: true });

describeInBrowser(
  'runs',
  (site) => {
    it('follows a run live through a question to its output', async () => {
      const workflow = line([ask('review', { prompt: 'Go on?' }, { label: 'Review' })]);
      workflow.nodes.push(set('done', { greeting: 'Hello {{ begin.name }}' }));
      workflow.edges.push({ from: 'review', port: 'approved', to: 'done' });
      const run = await site.api.runOnce(workflow, { name: 'world' });
      const page = await site.open(`/runs/${run.id}`, { colorScheme: 'dark' });
      await page.getByRole('treeitem', { name: /Waiting.*Review/ }).waitFor();
      await page.getByRole('tab', { name: 'Run' }).click();
      await region(page, 'Run input').getByText('world').waitFor();
      await page.getByRole('button', { name: 'Approve' }).click();
      await status(page, 'Succeeded');
      await region(page, 'Run output').getByText('Hello world').waitFor();
      await expectAccessible(page);
    });

    it('fits the flow anew when the window changes size', async () => {
      const run = await site.api.runOnce(line([set('a', 1), set('b', 2), set('c', 3)]));
      const page = await site.open(`/runs/${run.id}`, { viewport: { width: 1800, height: 900 } });
      await card(page, 'c').waitFor();
      await page.setViewportSize(PHONE.viewport);
      await expect.poll(async () => (await centreOf(card(page, 'c'))).x).toBeLessThan(PHONE.viewport.width);
    });

    it('shows a reply as it streams, and then what it cost', async () => {
      let reply;
      const model = await fakeCompletions((_, response) => {
        reply = response;
        sendEvents(response, [chunk({ content: 'Once upon' })]);
      });
      const price = { inputUsdPerMillion: 1, outputUsdPerMillion: 2 };
      const nodes = [
        ask('gate'),
        node('llm', 'ai-model', { ...model.config, price }),
        node('tell', 'ai-prompt', { prompt: 'A story' }),
      ];
      const run = await site.api.runOnce(flow(nodes, 'begin>gate gate.approved>tell llm>tell@model'));
      const page = await site.open(`/runs/${run.id}`);
      await page.getByRole('button', { name: 'Approve' }).click();
      await region(page, 'Reply so far').getByText('Once upon').waitFor();
      sendEvents(reply, [chunk({}, 'stop'), { choices: [], usage: { prompt_tokens: 10, completion_tokens: 7 } }]);
      reply.end('data: [DONE]\n\n');
      await page.getByRole('treeitem', { name: /tell.*\$0\.000024/ }).click();
      await region(page, 'Output').getByText('Once upon').waitFor();
    });

    it('cancels a waiting run', async () => {
      const run = await site.api.runOnce(line([ask('review')]));
      const page = await site.open(`/runs/${run.id}`);
      await page.getByRole('button', { name: 'Cancel run' }).click();
      await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click();
      await status(page, 'Cancelled');
      expect(await page.getByRole('article').count()).toBe(0);
    });

    it('opens a failed run at the step that failed, and follows it again after a resume', async () => {
      const shop = await serve((_, response, count) =>
        sendJson(response, { stock: 'plenty' }, count === 1 ? 404 : 200),
      );
      const child = await site.api.publish(line([get('inner', shop)]));
      const run = await site.api.runOnce(line([node('sub', 'call-workflow', { workflow: child, input: {} })]));
      const page = await site.open(`/runs/${run.id}`);
      await page.getByRole('heading', { name: 'Step sub/inner' }).waitFor();
      await region(page, 'Selected step').getByText('HTTP_ERROR').waitFor();
      await expectAccessible(page);
      await page.setViewportSize(PHONE.viewport);
      const reason = await page.getByText('HTTP_ERROR').first().boundingBox();
      expect(reason.y).toBeLessThan(PHONE.viewport.height);
      await page.getByRole('button', { name: 'Resume' }).click();
      await status(page, 'Succeeded');
      await region(page, 'Run output').getByText('plenty').waitFor();
    });

    it('draws only what is in view of 10,000 steps, and walks them by keyboard', async () => {
      const loop = [
        node('each', 'for-each', { items: '{{ begin.items }}' }),
        set('twice', { n: '{{ loop.item * 2 }}' }, { parent: 'each' }),
      ];
      const run = await site.api.runOnce(flow(loop, 'begin>each'), {
        items: Array.from({ length: 10_000 }, (_, n) => n),
      });
      const page = await site.open(`/runs/${run.id}`);
      await page.getByText('10,002 steps').waitFor();
      expect(await page.getByRole('treeitem').count()).toBeLessThan(60);
      await page.getByRole('tree').press('End');
      await page.getByRole('treeitem', { name: 'Item 9999' }).waitFor();
      await region(page, 'Output').getByText('19998').waitFor();
      for (let press = 0; press < 4; press++) await page.keyboard.press('ArrowLeft');
      await expect.poll(() => page.getByRole('treeitem').count()).toBe(2);

      await page.getByLabel('Show Output as').getByText('Table').click();
      expect(await region(page, 'Output').getByRole('row').count()).toBe(51);
    });

    it('shows a picture in a value, and offers it for download', async () => {
      const form = new FormData();
      form.set('file', new File([Buffer.from(DOT, 'base64')], 'dot.gif', { type: 'image/gif' }));
      const file = await site.api.ok('POST', '/files', form);
      const run = await site.api.runOnce(line([set('keep', { file })]));
      const page = await site.open(`/runs/${run.id}`);
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        region(page, 'Run output').getByRole('link').click(),
      ]);
      expect(download.suggestedFilename()).toBe('dot.gif');
      const picture = region(page, 'Run output').getByRole('img', { name: 'dot.gif' });
      await expect.poll(() => picture.evaluate((image) => image.naturalWidth), { timeout: 10_000 }).toBe(1);
    });

    it('filters and pages the history', async () => {
      const id = await site.api.publish(line([set('a', '{{ begin.needed }}')], { name: 'Busy' }));
      await site.api.run(id, {});
      await Promise.all(Array.from({ length: 55 }, () => site.api.run(id, { needed: 1 })));
      const page = await site.open('/runs');
      const rows = (count) => expect.poll(() => page.locator('tbody tr').count(), { timeout: 10_000 }).toBe(count);
      await page.getByLabel('Workflow', { exact: true }).selectOption('Busy');
      await page.waitForURL(`/runs?workflowId=${id}`);
      await rows(50);
      await page.getByRole('button', { name: 'Show older' }).click();
      await rows(56);
      await page.getByText('56 runs · 1 failed').waitFor();
      await page.getByLabel('Status').selectOption('Failed');
      await rows(1);
      await expectAccessible(page);
      await page.getByRole('link', { name: 'Busy' }).click();
      await status(page, 'Failed');
      await page.goBack();
      await rows(1);

      await page.getByLabel('Period').selectOption('Between dates');
      await page.getByLabel('Last day').fill('2020-01-01');
      await page.getByText('No runs match').waitFor();
      await page.getByLabel('Period').selectOption('Last hour');
      await rows(1);
      await page.getByLabel('Started by').selectOption('Test');
      await rows(0);
      await page.getByRole('button', { name: 'Clear' }).click();
      await rows(50);
    });

    it('keeps its timeline when the script of the canvas cannot be fetched', async () => {
      const run = await site.api.runOnce(line([set('a', 1)]));
      const page = await site.open('/runs');
      await page.route('**/api/v1/versions/*', async (route) => {
        await page.route('**/*.js', (script) => script.abort());
        await route.continue();
      });
      await page.goto(`/runs/${run.id}`);
      await page.getByText('The flow could not be drawn').waitFor();
      await page.getByText('2 steps', { exact: true }).waitFor();
    });

    it('says so when there is no such run', async () => {
      const page = await site.open('/runs/run_absent');
      await page.getByRole('heading', { name: 'No such run' }).waitFor();
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
