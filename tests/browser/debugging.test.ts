import { expect, it } from 'vitest';
import { add, agent, callsOnce } from '../support/agent';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { fakeMedia } from '../support/fake-media';
import { flow, get, line, node, set, withModel } from '../support/flows';
import { service } from '../support/scenario';
import { card, DESK, inspector, openEditor, press, select } from './editor';

const region = (scope, name) => scope.getByRole('region', { name, exact: true });
const row = (page, name) => page.getByRole('treeitem', { name });

const DOT = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');
/** About a second of silence, as MP3 frames of 128 kbit/s at 44.1 kHz. */
const SILENCE = Buffer.concat(Array(40).fill(Buffer.concat([Buffer.from('fffb9064', 'hex')], 417)));

describeInBrowser(
  'debugging',
  (site) => {
    it('runs one step without repeating those before it, and pins, edits and unpins an output', async () => {
      const shop = await service((_, count) => ({ body: { stock: count } }));
      const nodes = [get('fetch', shop), set('twice', { n: '{{ fetch.body.stock * 2 }}' }), node('broken', 'http')];
      const { page, saved } = await openEditor(site, line(nodes));
      const panel = inspector(page);
      const output = (text) => region(panel, 'Output').getByText(text, { exact: true }).waitFor();
      await select(page, 'twice');
      await page.keyboard.press('Control+e');
      await output('2');
      await press(panel, 'Run this step');
      await card(page, 'fetch').getByText('Reused').waitFor();
      expect(shop.calls).toHaveLength(1);

      await select(page, 'fetch');
      await page.keyboard.press('p');
      await saved((file) => file.nodes[1].pin?.output.body).toEqual({ stock: 1 });
      await press(panel, 'Edit output');
      const dialog = page.getByRole('dialog');
      await dialog.getByRole('textbox').fill('{"body": ');
      await press(dialog, 'Pin');
      await dialog.getByText('This is not JSON').waitFor();
      await expectAccessible(page);
      await dialog.getByRole('textbox').fill('{"body": {"stock": 50}}');
      await press(dialog, 'Pin');
      await select(page, 'twice');
      await press(panel, 'Run this step');
      await output('100');
      expect(shop.calls).toHaveLength(1);

      await select(page, 'fetch');
      await press(page, 'Test run');
      await expectAccessible(page);
      await press(panel, 'Unpin');
      await select(page, 'twice');
      await press(panel, 'Run this step');
      await output('4');
    });

    it('asks for the input when a step is run before any other run', async () => {
      const file = line([set('greet', 'Hello {{ name }}'), set('later', 1)], { variables: [{ name: 'name' }] });
      const { page } = await openEditor(site, file);
      await select(page, 'greet');
      await page.keyboard.press('Control+e');
      const dock = region(page, 'Checks and tests');
      await dock.getByRole('textbox', { name: 'name' }).fill('world');
      await press(dock, 'Run to greet');
      await region(dock, 'Output').getByText('Hello world').waitFor();
    });

    it('re-runs a past run from a step, and then mends it in the editor', async () => {
      const [first, second] = [await service(), await service((_, count) => ({ status: count < 3 ? 404 : 200 }))];
      const run = await site.api.runOnce(line([get('first', first), get('second', second)]), { order: 7 });
      const page = await site.open(`/runs/${run.id}`, DESK);
      await page.getByRole('heading', { name: 'Step second' }).waitFor();
      await press(page, 'Re-run from here');
      await expectAccessible(page);
      await press(page.getByRole('dialog'), 'Re-run');
      await row(page, /first Reused/).waitFor();
      await row(page, /Failed second/).waitFor();
      expect(await page.getByRole('link', { name: 'an earlier run' }).getAttribute('href')).toBe(`/runs/${run.id}`);

      await page.getByRole('link', { name: 'Debug in the editor' }).click();
      await press(page, 'Show the step');
      expect(await page.getByLabel('Input as JSON').inputValue()).toContain('"order": 7');
      await press(inspector(page), 'Re-run from here');
      await page.getByRole('status', { name: 'Test run' }).getByText('Succeeded').waitFor();
      expect([first.calls.length, second.calls.length]).toEqual([1, 3]);
    });

    it('retries only the failed items of a loop', async () => {
      const shop = await service((_, count) => ({ status: count === 2 || count === 4 ? 404 : 200 }));
      const nodes = [
        node('each', 'for-each', { items: ['a', 'b', 'c', 'd'], onItemError: 'continue' }),
        get('send', { url: `${shop.url}/{{ loop.item }}` }, { parent: 'each' }),
      ];
      const run = await site.api.runOnce(flow(nodes, 'begin>each'));
      const page = await site.open(`/runs/${run.id}`, DESK);
      await row(page, /Failed Item 1/).click();
      await region(page, 'Item').getByText('b').waitFor();
      await press(page, 'Retry 2 failed items');
      await press(page.getByRole('dialog'), 'Retry');
      await row(page, /Succeeded Item 3/).waitFor();
      expect(shop.calls.map(({ url }) => url).join('')).toBe('/a/b/c/d/b/d');
    });

    it("lists an agent's rounds and tool calls with their cost, and links to one", async () => {
      const model = await callsOnce(['add', { a: 1, b: 2 }], ['absent', {}]);
      const price = { inputUsdPerMillion: 1, outputUsdPerMillion: 2 };
      const run = await site.api.runOnce(withModel(agent({ tools: [add] }), { ...model.config, price }));
      const page = await site.open(`/runs/${run.id}`, { ...DESK, colorScheme: 'dark' });
      await row(page, /Round 2.*\$0\.000020/).waitFor();
      await row(page, /Failed absent/).waitFor();
      await card(page, 'agent').getByText('$0.000040').waitFor();
      await select(page, 'agent');
      await region(page, 'Rounds').getByText('Round 2').waitFor();
      await expectAccessible(page);
      await row(page, /Succeeded add/).click();
      await page.waitForURL(/step=agent%5B1\.1/);

      const phone = await site.open(page.url(), PHONE);
      await region(phone, 'Result').getByText('3').waitFor();
      expect(await phone.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
    });

    it('plays speech while it is made, and shows logs, pictures and recordings in the console', async () => {
      let speech;
      const media = await fakeMedia((_, response) => {
        speech = response.writeHead(200, { 'content-type': 'audio/mpeg' });
        speech.write(SILENCE);
        return true;
      });
      const form = new FormData();
      form.set('file', new File([DOT], 'chart.gif', { type: 'image/gif' }));
      const picture = await site.api.ok('POST', '/files', form);
      const { apiKey, ...voice } = media.config('tts-1');
      await site.api.ok('PUT', '/credentials/VOICE', { type: 'secret', value: apiKey });
      const nodes = [
        node('log', 'code', { code: 'console.log("<b>sum</b>", 1 + 1); return 1' }),
        node('show', 'show-image', { file: picture.id, caption: 'The chart' }),
        node('speak', 'ai-speak', { text: 'Good morning' }),
        node('play', 'play-audio', { caption: 'The greeting' }),
        node('voice', 'ai-model', { ...voice, apiKey: '${credential.VOICE}' }),
      ];
      const { page } = await openEditor(
        site,
        flow(nodes, 'begin>log log>show show>speak speak>play voice>speak@model'),
      );
      await press(page, 'Test');
      const output = page.getByRole('list', { name: 'Console' });
      const live = (read) =>
        expect.poll(() => output.getByLabel('Speech of speak').evaluate(read), { timeout: 10_000 });
      await live((audio) => audio.buffered.length && audio.buffered.end(0)).toBeGreaterThan(0.9);
      await live((audio) => audio.paused).toBe(false);
      speech.end(SILENCE);
      await live((audio) => Math.round(audio.duration)).toBe(2);
      await output.getByLabel('The greeting').waitFor();

      await page.getByRole('link', { name: 'Open the run' }).click();
      await page.getByRole('tab', { name: /Console/ }).click();
      await output.getByText('<b>sum</b> 2').waitFor();
      const chart = output.getByRole('img', { name: 'The chart' });
      await expect.poll(() => chart.evaluate((image) => image.naturalWidth), { timeout: 10_000 }).toBe(1);
      await expectAccessible(page);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
