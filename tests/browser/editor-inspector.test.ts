import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { listedIn } from '@/lib/graph/node';
import { catalogue } from '@/lib/nodes/catalogue';
import { newServer, saying } from '../mcp/servers';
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

    it('shows a form for every node type', async () => {
      const nodes = listedIn(catalogue).map(({ type }, index) => node(`n${index}`, type));
      const { page } = await openEditor(site, flow(nodes, ''));
      for (const { id, type } of nodes) {
        await page.keyboard.press('Control+k');
        await pickFromMenu(page, `${id} go to`);
        await inspector(page).getByText(catalogue.get(type).summary).waitFor();
        expect(await inspector(page).locator('[data-field]').count(), type).toBeGreaterThan(0);
      }
    });

    it("starts a model from the workspace's default, and lists, tests and prices it", async () => {
      const model = await fakeCompletions((request) => (request.model === 'a' ? { status: 404 } : {}));
      await site.api.ok('PUT', '/workspace/default-model', { model: model.config });
      onTestFinished(() => site.api.ok('DELETE', '/workspace/default-model'));
      const { page, saved } = await openEditor(site, line([node('write', 'ai-prompt', { prompt: 'Hi' })]));
      await select(page, 'write');
      await press(page, 'Add AI Model');
      await saved(config(2)).toEqual(model.config);
      await inspector(page).getByText('No price by the token is known').waitFor();
      expect(model.calls).toEqual([]);

      await press(page, 'Test the model');
      await inspector(page).getByRole('alert').getByText('404').waitFor();
      await textbox(page, 'Model').press('ArrowDown');
      await page.getByRole('option', { name: 'b', exact: true }).waitFor();
      await expectAccessible(page);
      await page.keyboard.type('b');
      await page.keyboard.press('Enter');
      await press(page, 'Test the model');
      await inspector(page).getByText('It answered in').waitFor();

      await inspector(page).getByLabel('Provider').selectOption('OpenAI');
      await textbox(page, 'Model').fill('gpt-4o-mini');
      await inspector(page).getByText('$0.15 in, $0.60 out, per million tokens').waitFor();
      await saved(config(2)).toEqual({ provider: 'openai', model: 'gpt-4o-mini' });
    });

    it("gives a node that cannot use a chat model the default's provider, and asks for a name", async () => {
      const { config: chat } = await fakeCompletions();
      await site.api.ok('PUT', '/workspace/default-model', { model: chat });
      onTestFinished(() => site.api.ok('DELETE', '/workspace/default-model'));
      const { page, saved } = await openEditor(site, line([node('embed', 'ai-embeddings')]));
      await select(page, 'embed');
      await press(page, 'Add AI Model');
      await saved(config(2)).toEqual({ provider: chat.provider, baseUrl: chat.baseUrl });
      await inspector(page).getByText('Fill in "Model".').waitFor();
    });

    it('offers a model that is on the canvas already, unless it serves another job', async () => {
      const { config: chat } = await fakeCompletions();
      const file = line([
        node('first', 'ai-prompt', { prompt: 'Hi' }),
        node('second', 'ai-prompt', { prompt: 'Hi' }),
        node('embed', 'ai-embeddings'),
      ]);
      file.nodes.push(node('llm', 'ai-model', chat));
      file.edges.push({ from: 'llm', to: 'first', slot: 'model' });
      const { page, saved } = await openEditor(site, file);
      await select(page, 'second');
      await press(page, 'Use “llm”');
      await saved(({ edges }) => edges.at(-1)).toEqual({ from: 'llm', to: 'second', slot: 'model' });
      await press(page, 'Fit to view');
      await select(page, 'embed');
      await page.getByRole('button', { name: 'Add AI Model' }).waitFor();
      expect(await page.getByRole('button', { name: 'Use “llm”' }).count()).toBe(0);
    });

    it('falls back to a name and then to another provider, in the order given', async () => {
      const [busy, spare] = [await fakeCompletions(() => ({ status: 503 })), await fakeCompletions()];
      const { page, path, saved } = await openEditor(
        site,
        withModel(node('write', 'ai-prompt', { prompt: 'Hi' }), busy.config),
      );
      await select(page, 'llm');
      await press(page, 'Another provider');
      const other = inspector(page).getByRole('group', { name: 'Fallbacks 1' });
      await other.getByLabel('Provider').selectOption('generic-url');
      await other.getByRole('textbox', { name: 'Base URL' }).fill(spare.config.baseUrl);
      await other.getByRole('textbox', { name: 'Model' }).fill('a');
      await press(page, 'Add to Fallbacks');
      await page.keyboard.type('small');
      await press(page, 'Move Fallbacks 2 up');
      await saved(config(2)).toEqual({ ...busy.config, models: ['small', spare.config] });
      await site.api.ok('POST', `${path}/test-runs?wait=20`, {});
      expect([...busy.requests, ...spare.requests].map(({ model }) => model)).toEqual(['a', 'small', 'a']);
      await expectAccessible(page);
    });

    it('builds a schema from fields, and keeps as JSON what they cannot show', async () => {
      const { page, saved } = await openEditor(site, line([node('check', 'validate-json')]));
      await select(page, 'check');
      await press(page, 'Add to JSON Schema');
      await page.keyboard.type('sizes');
      await inspector(page).getByLabel('JSON Schema 1 type').selectOption('List');
      await inspector(page).getByLabel('JSON Schema 1 item type').selectOption('Choice');
      await press(page, 'Add to JSON Schema 1 item choice');
      await page.keyboard.type('small');
      await inspector(page).getByLabel('JSON Schema 1: Required').uncheck();
      const sizes = { type: 'array', items: { type: 'string', enum: ['small'] } };
      await saved(config(1)).toEqual({ schema: { type: 'object', properties: { sizes } } });
      await expectAccessible(page);

      const schema = { type: 'object', properties: { sizes: { ...sizes, minItems: 1 } } };
      await inspector(page).getByRole('radio', { name: 'JSON' }).click();
      await textbox(page, 'JSON Schema').fill('{"type":');
      await inspector(page).getByRole('alert').waitFor();
      await textbox(page, 'JSON Schema').fill(JSON.stringify(schema));
      await inspector(page).getByRole('radio', { name: 'Fields' }).click();
      await inspector(page).getByText('Fields cannot show all that this schema says').waitFor();
      await saved(config(1)).toEqual({ schema });
      await expectAccessible(page);
    });

    it('colours code, with an editor that is loaded only when it is needed', async () => {
      const { page, saved } = await openEditor(site, line([node('sum', 'code', { code: 'return "one";' })]));
      const loaded = page.waitForResponse(
        async (answer) => /\.js$/.test(answer.url()) && (await answer.text()).includes('ArrowFunction'),
      );
      await select(page, 'sum');
      await loaded;
      const colourOf = (text) =>
        textbox(page, 'Code')
          .getByText(text)
          .evaluate((span) => getComputedStyle(span).color);
      expect(await colourOf('return')).not.toBe(await colourOf('"one"'));
      await press(page, 'Enlarge Code');
      await page.getByRole('dialog').getByRole('textbox').fill('return 2;');
      await expectAccessible(page);
      await saved(config(1)).toEqual({ code: 'return 2;' });
    });

    it('filters by conditions, and asks for a value only where one is compared', async () => {
      const items = [{ n: 1, tag: 'a' }, { n: 5 }, { n: 9, tag: 'b' }];
      const { page, path, saved } = await openEditor(site, line([node('keep', 'filter', { items })]));
      await select(page, 'keep');
      const condition = async (name, comparison, number) => {
        await press(page, 'Add to Conditions');
        await page.keyboard.type(name);
        const row = inspector(page).getByRole('group', { name: `Conditions ${number}` });
        await row.getByLabel('Comparison').selectOption(comparison);
        return row.getByRole('textbox', { name: 'Value' });
      };
      await (await condition('n', 'is greater than', 1)).fill('{{ 1 + 2 }}');
      expect(await (await condition('tag', 'is not empty', 2)).count()).toBe(0);
      await saved((file) => config(1)(file).conditions?.[1]).toEqual({ field: 'tag', comparison: 'is not empty' });
      expect((await site.api.ok('POST', `${path}/test-runs?wait=10`, {})).output).toEqual({ items: [items[2]] });
      await expectAccessible(page);
    });

    it('uploads a file into a field, and takes it out again', async () => {
      const { page, saved } = await openEditor(site, line([node('hear', 'play-audio')]));
      await select(page, 'hear');
      const choosing = page.waitForEvent('filechooser');
      await press(page, 'Upload a file');
      await (await choosing).setFiles({ name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('Hello') });
      await saved(config(1)).toMatchObject({ file: { name: 'note.txt', bytes: 5 } });
      await expectAccessible(page);
      await press(page, 'Remove note.txt');
      await saved(config(1)).toEqual({});
    });

    it("picks a tool from an MCP server's list, and offers its arguments", async () => {
      const { url } = await newServer((own) =>
        own.registerTool('ping', { inputSchema: z.object({ times: z.int() }) }, () => saying('pong')),
      );
      const { page, saved } = await openEditor(site, line([node('call', 'mcp', { url })]));
      await select(page, 'call');
      await press(page, 'Browse tools');
      await page.getByRole('option', { name: 'ping', exact: true }).click();
      await press(page, 'Add times to Arguments');
      await saved(config(1)).toEqual({ url, tool: 'ping', arguments: { times: 0 } });
    });

    it('picks a store by name, and writes documents and a filter as fields', async () => {
      await site.api.ok('POST', '/stores', { name: 'handbook', model: (await fakeCompletions()).config });
      const nodes = [node('put', 'vector-store', { operation: 'insert' }), node('find', 'search')];
      const { page, saved } = await openEditor(site, line(nodes));
      await select(page, 'put');
      await press(page, 'Browse stores');
      await page.getByRole('option', { name: 'handbook' }).click();
      await press(page, 'Add to Documents');
      await textbox(page, 'Source').fill('{{ $json.source }}');
      await textbox(page, 'Text').fill('{{ $json.chunks }}');
      const documents = [{ source: '{{ $json.source }}', text: '{{ $json.chunks }}' }];
      await saved(config(1)).toEqual({ operation: 'insert', store: 'handbook', documents });
      await expectAccessible(page);

      await select(page, 'find');
      await press(page, 'Add to Stores');
      await page.keyboard.type('handbook');
      await unfold(page, 'More options');
      await press(page, 'Add to Filter');
      await page.keyboard.type('team');
      await textbox(page, 'Filter 1 value').fill('billing');
      await saved(config(2)).toEqual({ stores: ['handbook'], filter: { team: 'billing' } });
    });

    it('lets a step read around a Guardrail once that is marked as intended', async () => {
      const nodes = [
        node('guard', 'guardrail', { text: '{{ begin.text }}' }),
        node('say', 'message', { text: '{{ begin.text }}' }),
      ];
      const { page, saved } = await openEditor(site, flow(nodes, 'begin>guard guard.pass>say'));
      await select(page, 'say');
      const problem = inspector(page).getByText('mark this as intended');
      await problem.waitFor();
      await page.getByRole('switch', { name: 'May read unguarded text' }).click();
      await problem.waitFor({ state: 'detached' });
      await saved((file) => file.nodes[2].readsRawText).toBe(true);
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
      await site.api.ok('PUT', '/credentials/MODEL_API_KEY', { type: 'secret', value: 'another' });
      const file = withModel(node('write', 'ai-prompt', { prompt: 'Hi' }), { ...model.config, apiKey: 'sk-written' });
      const { page, path, saved } = await openEditor(site, file);
      await select(page, 'llm');
      await press(page, 'Move to Credentials');
      await saved((draft) => draft.nodes[2].config.apiKey).toBe('${credential.MODEL_API_KEY_2}');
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
      await page.getByRole('button', { name: 'Insert sys.attachment' }).waitFor();
      await press(page, 'Insert $json.total');
      await inspector(page).getByLabel('Preview').getByText('Hi Ada, pay 7').waitFor();
      // The fault of the half-typed text moves the list when it goes.
      await saved(config(2)).toEqual({ text: 'Hi {{ order.customer.name }}, pay {{ $json.total }}' });
      await textbox(page, 'Text').and(page.locator(':not([aria-invalid=true])')).waitFor();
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
