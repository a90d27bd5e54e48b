import { gzipSync } from 'node:zlib';
import { sign } from 'hono/jwt';
import { expect, it } from 'vitest';
import { chatFlow } from '../chat/visitor';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { newStore } from '../knowledge/stores';
import { describeInBrowser, expectAccessible, PHONE } from '../support/browser';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { fakeMedia } from '../support/fake-media';
import { ask, node } from '../support/flows';
import { sendEvents, serve } from '../support/loopback';

const LOUD = `html { font-size: 30px } body { display: flex; flex-direction: column; gap: 20px; transform: scale(1) }
  * { letter-spacing: 3px !important; font-family: serif !important; text-transform: uppercase }
  button, h1, p, textarea { color: #a00 !important; background: #ffd !important; border: 4px dashed !important }`;
const NONE = { storageState: { cookies: [], origins: [] } };
const ANSWER = [
  '## Returns\n\nThey are **free** for 30 days:\n\n1. Print the `label`\n2. Post it',
  '| Zone | Days |\n|---|--:|\n| EU | 3 |',
  '![map](https://example.com/map.png) [Terms](https://example.com/terms) [run](javascript:void(0)) <img src="https://example.com/raw.png">',
].join('\n\n');

const looksOf = (locator) =>
  locator.evaluateAll((elements) =>
    elements.map((element) => {
      const style = getComputedStyle(element);
      return [...style].map((name) => `${name}: ${style.getPropertyValue(name)}`);
    }),
  );

describeInBrowser(
  'the chat widget',
  (site) => {
    /** A shop on an origin of its own. Its query says whether it has `loud` styles, the `chat`, and an `identity`. */
    async function shopWith(config, nodes, edges?) {
      let publicId = '';
      const shop = await serve(({ url }, response) => {
        const query = new URL(url, 'http://shop').searchParams;
        const identity = query.has('identity') ? `data-identity="${query.get('identity')}"` : '';
        const script = `<script src="${site.product.url}/chat/widget.js" data-chat="${publicId}" ${identity} async></script>`;
        const policy = `default-src 'none'; script-src ${site.product.url}; connect-src ${site.product.url}; style-src 'nonce-shop'; img-src blob:; media-src blob:`;
        response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy });
        response.end(`<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
          <style nonce="shop">${query.has('loud') ? LOUD : ''}</style>
          <main><h1>Shop</h1><p>Things</p><button>Buy</button></main>${query.has('bare') ? '' : script}`);
      });
      const workflowId = await site.api.publish(chatFlow({ allowedOrigins: [shop.url], ...config }, nodes, edges));
      const [channel] = (await site.api.ok('GET', `/workflows/${workflowId}/channels`)).items;
      publicId = channel.publicId;
      return { ...shop, workflowId, channel };
    }

    async function browse(options = {}) {
      const page = await site.open('about:blank', { ...NONE, ...options });
      // While Playwright routes requests, it answers preflights itself.
      await page.context().unrouteAll();
      const hosts = new Set();
      page.on('request', (request) => hosts.add(new URL(request.url()).hostname));
      const log = page.getByRole('log');
      const button = (name) => page.getByRole('button', { name, exact: true });
      return {
        page,
        hosts,
        log,
        button,
        async open(url) {
          await page.goto(url);
          await page.getByRole('button', { name: /^Chat:/ }).click();
          await log.waitFor();
        },
        async say(text) {
          await page.getByRole('textbox', { name: 'Message' }).fill(text);
          await button('Send').click();
        },
      };
    }

    it('is small, keeps its styles and the page’s apart, formats an answer safely, and remembers it', async () => {
      const script = await (await fetch(`${site.product.url}/chat/widget.js`)).arrayBuffer();
      expect(gzipSync(script).length).toBeLessThan(40_000);
      const model = await fakeCompletions(() => ({ say: ANSWER }));
      const look = {
        title: 'Shop help',
        starters: ['How do returns work?', 'Where is my order?'],
        attachments: true,
        voice: true,
      };
      const nodes = [
        node('a', 'ai-prompt', { prompt: '{{ begin.message }} {{ sys.attachment.name ?? "" }}' }),
        node('llm', 'ai-model', model.config),
      ];
      const shop = await shopWith(look, nodes, 'begin>a llm>a@model');
      const { page, hosts, log, button, open, say } = await browse();

      const [theirs, ours] = [page.locator('body, main, main *'), page.locator('dialog :is(h1, p, .pill, textarea)')];
      await page.goto(`${shop.url}?loud&bare`);
      const pageAlone = await looksOf(theirs);
      await open(shop.url);
      const widgetAlone = await looksOf(ours);
      await open(`${shop.url}?loud`);
      expect(await looksOf(theirs)).toEqual(pageAlone);
      expect(await looksOf(ours)).toEqual(widgetAlone);

      await button('How do returns work?').click();
      await log.getByRole('cell', { name: 'EU' }).waitFor();
      await button('Helpful').click();
      expect(await log.locator('img').count()).toBe(0);
      expect(await log.locator('a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
        'https://example.com/terms',
      ]);
      await expectAccessible(page);

      // The first answer is lost on its way back, so the widget sends the message again.
      await page.route('**/messages', (route) => route.fetch().then(() => route.abort()), { times: 1 });
      await page
        .locator('input[type=file]')
        .setInputFiles({ name: 'receipt.txt', mimeType: 'text/plain', buffer: Buffer.from('Paid') });
      await say('And this?');
      await log.getByRole('article').nth(1).getByRole('button', { name: 'Helpful', exact: true }).waitFor();
      await page.keyboard.press('Escape');
      expect(await page.locator('.launcher:focus').count()).toBe(1);

      await open(shop.url);
      await log.getByText('And this?').waitFor();
      expect(await button('Helpful').evaluateAll((thumbs) => thumbs.map(({ ariaPressed }) => ariaPressed))).toEqual([
        'true',
        'false',
      ]);
      const [download] = await Promise.all([page.waitForEvent('download'), button('receipt.txt').click()]);
      expect(download.suggestedFilename()).toBe('receipt.txt');
      expect(model.requests.map(({ messages }) => messages.at(-1).content)).toEqual([
        'How do returns work? ',
        'And this? receipt.txt',
      ]);
      expect([...hosts].filter(Boolean)).toEqual(['127.0.0.1']);

      const refused = page.waitForEvent('console', (message) =>
        message.text().includes('not offered on http://localhost'),
      );
      await page.goto(shop.url.replace('127.0.0.1', 'localhost'));
      await refused;
      expect(await page.locator('.launcher').count()).toBe(0);
    });

    it('streams an answer, and gets it whole with its sources after the server is killed in the middle', async () => {
      const store = await newStore(site.api, (await fakeEmbedder()).config, 'handbook');
      await store.insert([{ source: 'returns.pdf', page: 3, text: 'Returns are free for a month' }]);
      const model = await fakeCompletions((_, response) => {
        if (model.requests.length > 1) return { say: 'Returns are free.' };
        sendEvents(response, [chunk({ content: 'Just to **see**' })]);
      });
      const nodes = [
        node('find', 'search', { stores: ['handbook'], query: '{{ begin.message }}' }),
        node('a', 'ai-prompt', { prompt: '{{ find.matches }}' }),
        node('llm', 'ai-model', model.config),
      ];
      const shop = await shopWith({ citations: 'passages' }, nodes, 'begin>find find>a llm>a@model');
      const { page, log, open, say } = await browse();
      await open(shop.url);
      await say('Returns?');
      await log.locator('strong').getByText('see').waitFor();
      await site.product.kill();
      await page.getByText('Reconnecting…').waitFor();
      await site.product.start();
      await log.getByText('1 source').click();
      await log.getByText('returns.pdf, page 3').waitFor();
      expect(await log.locator('.bubble').allTextContents()).toEqual([
        'Hello! How can I help?',
        'You said: Returns?',
        'Returns are free.',
      ]);
    });

    it('hears a voice message and speaks its answer, and takes a form, on a phone in the dark', async () => {
      const media = await fakeMedia();
      const fields = [
        { name: 'orderNumber', type: 'number', description: 'It is on your receipt.' },
        { name: 'urgent', type: 'boolean' },
      ];
      const nodes = [
        node('spoken', 'condition', { when: 'begin.voice' }),
        node('hear', 'ai-transcribe'),
        node('speak', 'ai-speak', { text: 'And to you.' }),
        ask('form', { prompt: 'Which **order** is it?', audience: 'visitor', fields }),
        node('got', 'message', { text: 'Order {{ form.values.orderNumber }}, urgent: {{ form.values.urgent }}' }),
        node('ears', 'ai-model', media.config('whisper-1')),
        node('mouth', 'ai-model', media.config('tts-1')),
      ];
      const edges =
        'begin>spoken spoken.true>hear hear>speak spoken.false>form form.approved>got ears>hear@model mouth>speak@model';
      const shop = await shopWith({ voice: true, colour: '#ffd23f', messagesPerMinute: 2 }, nodes, edges);
      const { page, log, button, open, say } = await browse({
        ...PHONE,
        colorScheme: 'dark',
        permissions: ['microphone'],
      });
      await open(shop.url);
      expect(await page.getByRole('dialog').boundingBox()).toEqual({ x: 0, y: 0, ...PHONE.viewport });

      await button('Record a voice message').click();
      await page.getByText('Recording 0:01').waitFor();
      const played = page.waitForResponse((response) => response.headers()['content-type'] === 'audio/mpeg');
      await button('Send').click();
      await log.getByText('Good morning.').waitFor();
      await log.getByText('And to you.').waitFor();
      await played;
      expect([media.requests[0].file.name.split('.').pop(), media.requests[0].file.size > 1000]).toEqual([
        'webm',
        true,
      ]);
      await button('Voice message').click();
      await log.getByRole('button', { name: 'Voice message', pressed: true }).waitFor();

      await say('It broke');
      await log.getByLabel('Order number').fill('42');
      await log.getByLabel('Urgent').check();
      await expectAccessible(page);
      await button('Submit').click();
      await log.getByText('Order 42, urgent: true').waitFor();

      await say('One too many');
      await page.getByRole('alert').getByText('Too many requests').waitFor();
      await expect.poll(() => page.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('One too many');
    });

    it('keeps each person’s history from the next, and lets a member take over and hand back', async () => {
      const shop = await shopWith({}, [node('say', 'message', { text: 'Hello, {{ state.user_context.name }}' })]);
      const { secret } = await site.api.ok('GET', `/channels/${shop.channel.id}/secret`);
      const tokenOf = (name) => sign({ sub: name, name, exp: Math.floor(Date.now() / 1000) + 600 }, secret);
      const [first, second] = [await tokenOf('First customer'), await tokenOf('Second customer')];
      const { page, log, button, open, say } = await browse();
      await open(`${shop.url}?identity=${first}`);
      await say('My parcel is late');
      await log.getByText('Hello, First customer').waitFor();
      await button('Not helpful').click();

      for (const query of ['', `?identity=${second}`]) {
        await open(shop.url + query);
        expect(await log.innerText()).toBe('Hello! How can I help?');
      }
      await page.locator('millrace-chat').evaluate((element, token) => element.setAttribute('identity', token), first);
      await page.getByRole('button', { name: /^Chat:/ }).click();
      await log.getByText('My parcel is late').waitFor();

      const desk = await site.open('/conversations?only=down');
      await desk.getByRole('button', { name: /First customer/ }).click();
      await desk.getByText('Not helpful').waitFor();
      expect(await desk.getByRole('link', { name: 'Open the run' }).getAttribute('href')).toMatch(/^\/runs\/run_/);
      await desk.getByRole('button', { name: 'Add as a test' }).click();
      expect(await desk.getByLabel('Rubric').inputValue()).toContain('which was disliked');
      await desk.getByRole('button', { name: 'Save the case' }).click();
      await desk.getByRole('button', { name: 'Take over' }).click();
      await page.getByText('You are talking to Operator').waitFor();
      await say('Thank you');
      await log.getByText('Thank you').waitFor();
      await button('Close the chat').click();
      await desk.getByRole('log').getByText('Thank you').waitFor();
      await desk.getByRole('textbox', { name: 'Message' }).fill('It comes tomorrow.');
      await desk.keyboard.press('Enter');
      await page.getByRole('button', { name: /new message/ }).click();
      await log.getByText('It comes tomorrow.').waitFor();
      await expectAccessible(desk);
      await desk.getByRole('button', { name: 'Hand back' }).click();
      await log.getByText('Operator left the conversation').waitFor();

      const hosted = `${site.product.url}/chat/${shop.channel.publicId}#identity=`;
      await page.goto(hosted + first);
      await say('Private');
      await log.getByText('Hello, First customer').last().waitFor();
      await page.goto(hosted + second);
      await expect.poll(() => log.innerText()).toBe('Hello! How can I help?');
    });

    it('is previewed as it is edited on the Publish page, and then looks so on its hosted page', async () => {
      const shop = await shopWith({}, [node('say', 'message', { text: 'Yes.' })]);
      const page = await site.open(`/workflows/${shop.workflowId}/publish`);
      const preview = page.getByRole('figure');
      await page.getByLabel('Greeting').fill('Welcome **back**');
      await page.getByLabel('Starter questions').fill('Do you ship abroad?\n');
      await page.getByLabel('Colour').fill('#5b3df5');
      await page.getByLabel('Theme').selectOption('dark');
      await preview.getByRole('button', { name: 'Do you ship abroad?' }).waitFor();
      await expect
        .poll(() => preview.locator('.panel').evaluate((panel) => getComputedStyle(panel).colorScheme))
        .toBe('dark');
      await expectAccessible(page);
      await page.getByRole('button', { name: 'Save and publish' }).click();
      await page.getByText('The changes are live.').first().waitFor();

      await page.goto(await page.getByRole('link', { name: 'Open the page' }).getAttribute('href'));
      await page.getByText('Welcome back').waitFor();
      await page.getByRole('button', { name: 'Do you ship abroad?' }).click();
      await page.getByText('Yes.').waitFor();
      await expectAccessible(page);
      await page.getByRole('button', { name: 'New conversation' }).click();
      await page.getByRole('button', { name: 'Back to the previous conversation' }).click();
      await page.getByText('Yes.').waitFor();
      await page.getByRole('button', { name: 'New conversation' }).click();
      await page.reload();
      await page.getByRole('button', { name: 'Do you ship abroad?' }).waitFor();
    });
  },
  {
    settings: { MILLRACE_ALLOW_HOSTS: '127.0.0.1' },
    args: ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'],
  },
);
