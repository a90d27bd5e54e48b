import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { describeInBrowser, expectAccessible } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';
import { ask, flow, line, node, set, withModel } from '../support/flows';
import { card, inspector, openEditor, pickFromMenu, port, press, select, textbox, type } from './editor';

const unfold = (page, name) =>
  inspector(page)
    .getByRole('button', { name: new RegExp(`^${name}`) })
    .click();
const config = (index) => (file) => file.nodes[index].config;

describeInBrowser(
  'the editor’s inspector',
  (site) => {
    it('edits a request through forms, and keeps no blank', async () => {
      const { page, saved } = await openEditor(site, line([node('call', 'http', { url: 'x', colour: 'red' })]));
      await select(page, 'call');
      await press(page, 'Remove “colour”');
      expect(await inspector(page).getByText('Body type').count()).toBe(0);
      await inspector(page).getByLabel('Method').selectOption('PUT');
      await textbox(page, 'URL').fill('');
      await inspector(page).getByText('Fill in "URL".').waitFor();
      await press(page, 'Add to Headers');
      await page.keyboard.type('x-shop');
      await type(page, 'Headers 1 value', 'north');
      await press(page, 'Add to Body');
      await page.keyboard.type('count');
      await type(page, 'Body 1 value', '12');
      await page.getByRole('button', { name: /^Kind of Body 1 value/ }).click();
      await page.getByRole('menuitemradio', { name: 'Number' }).click();
      await unfold(page, 'If this step fails');
      await inspector(page).getByLabel('Then').selectOption('route');
      await port(page, 'call', 'port:error').waitFor();
      await saved(config(1)).toEqual({ method: 'PUT', headers: { 'x-shop': 'north' }, body: { count: 12 } });
      await expectAccessible(page);
    });

    it('shows a form for every node type', { timeout: 90_000 }, async () => {
      const nodes = [...catalogue.keys()].map((type, index) => node(`n${index}`, type));
      const { page } = await openEditor(site, flow(nodes, ''));
      for (const { id, type } of nodes) {
        await page.keyboard.press('Control+k');
        await pickFromMenu(page, `${id} go to`);
        await inspector(page).getByText(catalogue.get(type).summary).waitFor();
        expect(await inspector(page).locator('[data-field]').count(), type).toBeGreaterThan(0);
      }
    });

    it('renames a node in every reference, and refuses an id in use', async () => {
      const { page, saved } = await openEditor(site, line([set('a', { n: 1 }), set('b', 'a is {{ a.n }}')]));
      await select(page, 'a');
      await unfold(page, 'Name');
      await textbox(page, 'Id').fill('b');
      await page.getByText('Another node or variable is named "b".').waitFor();
      await textbox(page, 'Id').fill('total');
      await page.keyboard.press('Enter');
      await type(page, 'Save as', 'sum');
      await saved((file) => file.nodes.slice(1)).toMatchObject([
        { id: 'total', saveAs: 'sum' },
        { config: { values: 'a is {{ total.n }}' } },
      ]);
    });

    it('leads from a check to its field, and holds Publish back until it is fixed', async () => {
      const { page } = await openEditor(site, line([node('say', 'message', { text: '${variable.ABSENT}' })]));
      await page.getByRole('button', { name: 'Checks 1 blocking' }).click();
      expect(await page.getByRole('button', { name: 'Publish' }).isDisabled()).toBe(true);
      await page.getByRole('button', { name: /There is no variable ABSENT/ }).click();
      await textbox(page, 'Text').and(page.locator(':focus')).fill('Hello');
      await press(page, 'Publish');
      await page.getByRole('dialog').getByText('curl').waitFor();
      await expectAccessible(page);
    });

    it('moves a written key to the vault, without replacing another', async () => {
      const model = await fakeCompletions();
      await site.api.ok('PUT', '/credentials/LLM_API_KEY', { type: 'secret', value: 'another' });
      const file = withModel(node('write', 'ai-prompt', { prompt: 'Hi' }), { ...model.config, apiKey: 'sk-written' });
      const { page, path, saved } = await openEditor(site, file);
      await select(page, 'llm');
      await press(page, 'Move to Credentials');
      await saved((draft) => draft.nodes[2].config.apiKey).toBe('${credential.LLM_API_KEY_2}');
      await site.api.ok('POST', `${path}/test-runs?wait=10`, {});

      await inspector(page).getByLabel('API key').selectOption('New credential…');
      await inspector(page).getByLabel('Name of the credential').fill('fresh');
      await inspector(page).getByLabel('Secret').fill('sk-fresh');
      await press(page, 'Store');
      await saved((draft) => draft.nodes[2].config.apiKey).toBe('${credential.FRESH}');
      await site.api.ok('POST', `${path}/test-runs?wait=10`, {});
      expect(model.calls.map(({ headers }) => headers.authorization)).toEqual(['Bearer sk-written', 'Bearer sk-fresh']);
    });

    it('completes, inserts and previews references with the values of the last run', async () => {
      const { page, path, saved } = await openEditor(
        site,
        line([set('order', { customer: { name: 'Ada' }, total: 7 }), node('say', 'message', { text: 'Hi' })]),
      );
      await site.api.ok('POST', `${path}/test-runs?wait=10`, {});
      await page.reload();
      await select(page, 'say');
      await type(page, 'Text', ' {{ order.customer.');
      await page.getByRole('option', { name: /name.*Ada/ }).click();
      await page.keyboard.type(' }}, pay ');
      await press(page, 'Insert $json.total');
      await inspector(page).getByLabel('Preview').getByText('Hi Ada, pay 7').waitFor();
      await page
        .getByRole('button', { name: 'Insert sys.runId' })
        .dragTo(textbox(page, 'Text'), { targetPosition: { x: 280, y: 60 } });
      await saved(config(2)).toEqual({ text: 'Hi {{ order.customer.name }}, pay {{ $json.total }}{{ sys.runId }}' });
    });

    it('lights the path of a test run with its costs, and takes its approval in line', async () => {
      const model = await fakeCompletions(() => ({ say: 'A fine draft' }));
      const price = { inputUsdPerMillion: 2000, outputUsdPerMillion: 8000 };
      const nodes = [
        node('write', 'ai-prompt', { prompt: 'About {{ topic }}' }),
        node('llm', 'ai-model', { ...model.config, price }),
        ask('review', { prompt: 'Send {{ write.reply }}?' }),
        node('sent', 'message', { text: 'It went out' }),
        node('dropped', 'message', { text: 'No' }),
      ];
      const edges = 'begin>write llm>write@model write>review review.approved>sent review.rejected>dropped';
      const { page } = await openEditor(site, flow(nodes, edges, { variables: [{ name: 'topic' }] }), {
        colorScheme: 'dark',
      });
      await press(page, 'Test');
      await page.getByRole('textbox', { name: 'topic' }).and(page.locator(':focus')).fill('mills');
      await page.keyboard.press('Control+Enter');
      await card(page, 'write').getByText('15 tokens · $0.06').waitFor();
      await press(page, 'Cancel');
      await page.getByText('The run was cancelled.').waitFor();

      await press(page, 'Run test');
      await press(page, 'Approve');
      await page.getByRole('region', { name: 'Output' }).getByText('It went out').waitFor();
      expect(await page.locator('.wire.taken').count()).toBe(4);
      expect(await card(page, 'dropped').locator('[data-status]').count()).toBe(0);
      await select(page, 'write');
      await page.getByRole('tab', { name: 'Last run' }).click();
      await inspector(page).getByText('A fine draft').first().waitFor();
      await expectAccessible(page);
    });

    it('leads from a failed test run to the pass that failed', async () => {
      const nodes = [
        node('each', 'for-each', { items: [{ n: 1 }, {}] }),
        set('read', '{{ loop.item.n }}', { parent: 'each' }),
      ];
      const { page } = await openEditor(site, flow(nodes, 'begin>each'));
      await press(page, 'Test');
      await press(page, 'Show the step');
      await inspector(page).getByText('MISSING_VALUE').waitFor();
      expect(await inspector(page).getByLabel('Pass').inputValue()).toBe('each[1]/read');
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
