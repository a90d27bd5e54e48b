import { expect, it } from 'vitest';
import { z } from 'zod';
import { newAgentFile } from '@/lib/graph/editing/agent';
import { newServer, saying } from '../mcp/servers';
import { callsOnce } from '../support/agent';
import { until } from '../support/app';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { fakeCompletions } from '../support/fake-completions';
import { line, node } from '../support/flows';
import { sendJson, serve } from '../support/loopback';
import { DESK, expectLightScript, press } from './editor';

const box = (scope, name) => scope.getByRole('textbox', { name, exact: true });

async function openAgent(site, model, options = DESK) {
  const { id } = await site.api.ok('POST', '/workflows', newAgentFile('Helper', model));
  const path = `/workflows/${id}`;
  const page = await site.open(path, options);
  await box(page, 'Instructions').waitFor();
  const saved = (part) => expect.poll(async () => part((await site.api.ok('GET', path)).file), { timeout: 10_000 });
  const tools = page.getByRole('region', { name: 'Tools' });
  return {
    page,
    tools,
    saved,
    savedTool: () => saved((file) => file.nodes[1].config.tools?.[0]),
    say: (message) => site.api.ok('POST', `${path}/test-runs?wait=20`, { input: { message, sessionId: 'one' } }),
    async addTool(kind) {
      await press(page, 'Add a tool');
      await page.getByRole('menuitem', { name: new RegExp(`^${kind}`) }).click();
      await tools.locator('[data-tool-form] :focus').waitFor();
    },
  };
}

describeInBrowser(
  'an agent without a canvas',
  (site) => {
    it('is given instructions, memory, approval and a budget, and keeps them through a flow', async () => {
      const model = await fakeCompletions();
      const { page, saved, say } = await openAgent(site, model.config);
      await box(page, 'Instructions').fill('Speak of mills.');
      await box(page, 'History limit').fill('3');
      await page.getByLabel('Ask a person before').selectOption('Every tool');
      await box(page, 'Tokens').fill('9000');
      await page.getByRole('switch', { name: 'Active as a tool' }).click();
      const configured = {
        budgetTokens: 9000,
        activeAsTool: false,
        nodes: [{}, { config: { system: 'Speak of mills.', approval: 'all', memory: { historyLimit: 3 } } }, {}],
      };
      await saved((file) => file).toMatchObject(configured);
      await expectLightScript(page);
      await expectAccessible(page);
      await say('First');
      await say('Second');
      expect(JSON.stringify(model.requests[1].messages)).toMatch(/Speak of mills.*First.*Second/);

      await page.getByRole('tab', { name: 'Flow' }).click();
      await press(page, 'Start a flow');
      await saved((file) => file.nodes.length).toBe(1);
      await page.reload();
      await page.getByRole('tab', { name: 'Configuration' }).click();
      await page.getByText('A flow replaces the loop').waitFor();
      await press(page, 'Discard flow');
      await press(page.getByRole('dialog'), 'Discard flow');
      await saved((file) => file).toMatchObject(configured);

      await page.getByRole('switch', { name: 'Remember the conversation' }).click();
      await saved((file) => file.nodes[1].config.memory).toBeUndefined();
      await say('Third');
      expect(JSON.stringify(model.requests[2].messages)).not.toContain('First');
    });

    it('is offered as a web chat without a flow', async () => {
      const model = await fakeCompletions(() => ({ say: 'At your service' }));
      const { page, saved } = await openAgent(site, model.config);
      await page.getByRole('switch', { name: 'Offer a web chat' }).click();
      await box(page, 'Title').fill('Mill desk');
      await saved((file) => file.nodes[3]).toMatchObject({ type: 'web-chat', config: { title: 'Mill desk' } });
      await press(page, 'Publish');
      await page.getByRole('link', { name: 'All channels and their addresses' }).click();
      await page.goto(await page.getByRole('link', { name: 'Open the page' }).getAttribute('href'));
      await page.getByRole('textbox').fill('Hello');
      await page.keyboard.press('Enter');
      await page.getByText('At your service').first().waitFor();
    });

    it('gets a widget from its Publish page, and is still a form afterwards', async () => {
      const model = await fakeCompletions(() => ({ say: 'At your service' }));
      const { page } = await openAgent(site, model.config);
      await press(page, 'Publish');
      await page.getByRole('link', { name: 'Put it on your site' }).click();
      await press(page, 'Add a web chat and publish');
      const address = await page.getByRole('link', { name: 'Open the page' }).getAttribute('href');
      await page.getByRole('link', { name: 'Edit in the Studio' }).click();
      await page.getByRole('switch', { name: 'Offer a web chat', checked: true }).waitFor();
      await page.goto(address);
      await box(page, 'Message').fill('Hello');
      await press(page, 'Send');
      await page.getByRole('log').getByText('At your service').waitFor();
    });

    it('loses no key when plain instructions become a template, however late the editor for those arrives', async () => {
      const { page, saved } = await openAgent(site, (await fakeCompletions()).config);
      await box(page, 'History limit').waitFor();
      await box(page, 'Model').waitFor();
      const held = [];
      await page.route('**/*.js', (route) => held.push(route));
      await box(page, 'Instructions').fill('Greet  warmly.');
      for (const _ of ' warmly.') await page.keyboard.press('ArrowLeft');
      await page.keyboard.type('{{ begin.mes');
      await until(() => held.length > 0, 'the request for the editor');
      await page.route('**/*.js', (route) => route.continue());
      for (const route of held) await route.continue();
      await page.getByRole('option', { name: 'message' }).click();
      await page.keyboard.type(' }}');
      await saved((file) => file.nodes[1].config.system).toBe('Greet {{ begin.message }} warmly.');
    });

    it('gets a function, with built arguments of which one is fixed', async () => {
      const model = await callsOnce(['scale', { amount: 4, factor: 1000 }]);
      const { page, tools, addTool, savedTool, say } = await openAgent(site, model.config);
      await addTool('Function');
      await page.keyboard.type('scale');
      for (const [index, name] of ['amount', 'factor'].entries()) {
        await press(tools, 'Add to Arguments');
        await page.keyboard.type(name);
        await tools.getByLabel(`Arguments ${index + 1} type`).selectOption('Number');
      }
      await box(tools, 'Code').click();
      await page.keyboard.type('return args.amount * * args.f');
      await page.getByRole('option', { name: 'factor' }).click();
      await tools
        .getByRole('listitem', { name: 'scale' })
        .getByText(/Unexpected token/)
        .waitFor();
      await box(tools, 'Code').fill('return args.amount * args.factor;');
      await press(tools, 'Add factor to Fixed arguments');
      await box(tools, 'Fixed arguments 1 value').fill('3');
      await savedTool().toMatchObject({ parameters: { required: ['amount', 'factor'] }, fixed: { factor: 3 } });
      expect((await say('Go')).output).toMatchObject({ reply: 'GOT:12' });

      await tools.getByRole('switch', { name: 'Always count as a write' }).click();
      await savedTool().toMatchObject({ sideEffect: 'write' });
      expect((await say('Go')).status).toBe('waiting');
      await expectAccessible(page);
    });

    it("gets a node through that node's own form", async () => {
      const weather = await serve(({ url }, response) => sendJson(response, `Rain at ${url}`));
      const model = await callsOnce(['new_tool', { city: 'Leeds' }]);
      const { page, tools, addTool, savedTool, say } = await openAgent(site, model.config, {
        ...DESK,
        colorScheme: 'dark',
      });
      await addTool('Node');
      await tools.getByRole('listitem').getByText('Fill in "URL".').waitFor();
      await box(tools, 'URL').fill(`${weather.url}/{{ $json.city }}`);
      await press(tools, 'Let the model fill in city');
      await savedTool().toMatchObject({ nodeType: 'http', parameters: { required: ['city'] } });
      expect((await say('Go')).output).toMatchObject({ reply: 'GOT:Rain at /Leeds' });
      await expectAccessible(page);
    });

    it('gets a stored workflow, on a phone, and fixes one of its variables', async () => {
      const variables = [{ name: 'who' }, { name: 'greeting' }];
      await site.api.publish(
        line([node('end', 'output', { value: '{{ greeting }}, {{ who }}' })], { name: 'Greet', variables }),
      );
      const model = await callsOnce(['greet', { who: 'you' }]);
      const { page, tools, addTool, savedTool, say } = await openAgent(site, model.config, PHONE);
      await addTool('Workflow');
      await tools.getByRole('combobox', { name: 'Workflow' }).selectOption('Greet');
      await press(tools, 'Add greeting to Fixed arguments');
      await box(tools, 'Fixed arguments 1 value').fill('Welcome');
      await savedTool().toMatchObject({ fixed: { greeting: 'Welcome' } });
      expect((await say('Go')).output).toMatchObject({ reply: 'GOT:Welcome, you' });
      await expectAccessible(page);
    });

    it("gets those of an MCP server's tools that are ticked", async () => {
      const server = await newServer((own) => {
        const inputSchema = z.object({ sku: z.string() });
        own.registerTool('stock', { inputSchema, annotations: { readOnlyHint: true } }, ({ sku }) =>
          saying(`7 of ${sku}`),
        );
        own.registerTool('wipe', { description: 'Empties the store' }, () => saying('Gone'));
      });
      const model = await callsOnce(['stock', { sku: 'A1' }]);
      const { page, tools, addTool, savedTool, say } = await openAgent(site, model.config);
      await addTool('MCP server');
      await box(tools, 'Server URL').fill('nowhere');
      await press(tools, 'List its tools');
      await tools.getByRole('alert').waitFor();
      await box(tools, 'Server URL').fill(server.url);
      await press(tools, 'List its tools');
      await tools.getByText('Empties the store').waitFor();
      await tools.getByRole('checkbox', { name: 'wipe' }).uncheck();
      await savedTool().toEqual({ type: 'mcp', url: server.url, only: ['stock'] });
      expect((await say('Go')).output).toMatchObject({ reply: 'GOT:7 of A1' });
      expect(model.requests[0].tools.map((tool) => tool.function.name)).toEqual(['stock']);
      await expectAccessible(page);
    });
  },
  { settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' } },
);
