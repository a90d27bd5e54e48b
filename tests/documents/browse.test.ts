import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { launch } from '@/lib/documents/browser/launch';
import { findChromium } from '@/lib/platform/chromium';
import { endChildren } from '../support/children';
import { describeOnSqlite } from '../support/database';
import { line, node } from '../support/flows';
import { serve } from '../support/loopback';
import { describeWithProgram } from '../support/programs';
import { errorOf, outputOf, scenario } from '../support/scenario';

/** A page is its HTML, a script, or `[status, headers]`. */
const site = (pages) =>
  serve(({ url, headers }, response) => {
    const page = pages[url] ?? [404, {}];
    if (Array.isArray(page)) return response.writeHead(...page).end('No');
    response.writeHead(200, { 'content-type': url.endsWith('.js') ? 'text/javascript' : 'text/html' });
    response.end(page.replace('COOKIES', headers.cookie ?? 'none'));
  });

/** A server that no test allows. It counts connections and datagrams, whatever they carry. */
async function forbidden() {
  const [{ server, url, port }, udp] = [await site({}), createSocket('udp4')];
  const contacts = [];
  server.on('connection', () => contacts.push('tcp'));
  await once(udp.on('message', () => contacts.push('udp')).bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void udp.close());
  return { url, port, udpPort: udp.address().port, contacts };
}

describeWithProgram('chromium', 'Browse', (path) => {
  describeOnSqlite('in a run', (fresh) => {
    async function start(pages) {
      const allowed = await site(pages);
      const { api } = await scenario(fresh, {
        MILLRACE_ALLOW_HOSTS: `127.0.0.1:${allowed.port}`,
        MILLRACE_CHROMIUM: path,
      });
      const browse = (at, config?) =>
        api.runOnce(line([node('b', 'browse', { url: new URL(at, allowed.url).href, ...config })]));
      return { ...allowed, api, browse };
    }

    it('gives what scripts drew, with links and a screenshot, and keeps cookies for one step only', async () => {
      const { api, browse, url } = await start({
        '/': [302, { location: '/shop', 'set-cookie': ['a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT', 'b=2'] }],
        '/shop': `<title>Shop</title><p>COOKIES</p><p hidden>Unseen</p><div style="height:2000px"></div>
          <script>fetch('/stock').then((r) => r.text()).then((html) => document.body.insertAdjacentHTML('beforeend', html))</script>`,
        '/stock': '<a href="/tea#top">Tea</a>',
      });
      const { screenshot, ...page } = outputOf(await browse('/', { screenshot: 'page' }));
      expect(page).toEqual({
        title: 'Shop',
        text: 'a=1; b=2\n\nTea',
        url: `${url}/shop`,
        links: [{ url: `${url}/tea`, text: 'Tea' }],
      });
      const picture = Buffer.from(await (await api.send('GET', `/files/${screenshot.id}`)).arrayBuffer());
      expect([picture.toString('latin1', 1, 4), picture.readUInt32BE(20) > 2000]).toEqual(['PNG', true]);
      expect(outputOf(await browse('/shop', { screenshot: 'off' }))).toMatchObject({
        text: 'none\n\nTea',
        screenshot: null,
      });
    });

    it('lets a page and its workers read what is allowed, write nothing, and reach nothing else', async () => {
      const { url, port, udpPort, contacts } = await forbidden();
      const attempts = (name) => `Promise.allSettled([
        fetch('/read-by-${name}'), fetch('${url}/${name}'), fetch('/away'), fetch('/write', { method: 'POST' }),
        ...['ws://127.0.0.1:${port}', 'ws://' + location.host].map((to) => new Promise((done) => { new WebSocket(to).onclose = done; })),
      ])`;
      const { api, browse, calls } = await start({
        '/away': [307, { location: url }],
        '/worker.js': `${attempts('worker')}.then(() => postMessage(0))`,
        '/shared.js': `onconnect = ({ ports }) => ${attempts('shared')}.then(() => ports[0].postMessage(0))`,
        '/service.js': `oninstall = (event) => event.waitUntil(${attempts('service')})`,
        '/': `<link rel="preconnect" href="${url}"><link rel="prefetch" href="${url}/next"><img src="${url}/a.png"><iframe src="${url}"></iframe>
          <script type="speculationrules">{"prefetch":[{"urls":["${url}/guess"]}]}</script>
          <script>
            navigator.sendBeacon('/write');
            open('${url}/popup');
            const peer = new RTCPeerConnection({ iceServers: [{ urls: ['stun:127.0.0.1:${udpPort}', 'turn:127.0.0.1:${port}?transport=tcp'], username: 'a', credential: 'b' }] });
            peer.createDataChannel('a');
            peer.setLocalDescription();
            const heard = (port) => new Promise((done) => { port.onmessage = done; });
            navigator.serviceWorker.register('/service.js');
            Promise.allSettled([
              ${attempts('page')}, heard(new Worker('/worker.js')), heard(new SharedWorker('/shared.js').port),
              navigator.serviceWorker.ready, new WebTransport('https://127.0.0.1:${udpPort}').ready,
            ]).then(() => document.body.insertAdjacentHTML('beforeend', '<p id="done">Done</p>'));
          </script>`,
      });
      const run = await browse('/', { waitFor: '#done' });
      expect(outputOf(run).text).toBe('Done');
      expect(contacts).toEqual([]);
      expect(calls.filter(({ method, headers }) => method !== 'GET' || headers.upgrade)).toEqual([]);
      expect(calls.map((call) => call.url)).toEqual(
        expect.arrayContaining(['page', 'worker', 'shared', 'service'].map((name) => `/read-by-${name}`)),
      );
      expect(JSON.stringify(await api.steps(run))).toContain('sends no POST');
    });

    it('begins again if its browser is ended from outside', async () => {
      const { api } = await scenario(fresh, { MILLRACE_CHROMIUM: path });
      const { url, calls } = await serve(async (_, response) => {
        if (calls.length === 1) await endChildren(process.pid, 'chrom');
        else response.writeHead(200, { 'content-type': 'text/html' }).end('Hello');
      });
      expect(outputOf(await api.runOnce(line([node('b', 'browse', { url })]))).text).toBe('Hello');
    });

    it('fails when the page itself is refused, however it was reached', async () => {
      const { url, contacts } = await forbidden();
      const { browse } = await start({
        '/away': [302, { location: url }],
        '/script': `<body onload="location = '${url}'">Wait`,
      });
      for (const at of [url, '/away', '/script'])
        expect(errorOf(await browse(at)).message).toContain('MILLRACE_ALLOW_HOSTS');
      expect(errorOf(await browse('about:version')).code).toBe('INVALID_URL');
      expect(contacts).toEqual([]);
    });

    it('explains a missing page, a download, a bad selector and a page that hangs', async () => {
      const { browse } = await start({
        '/': 'Hello',
        '/file': [200, { 'content-disposition': 'attachment' }],
        '/busy': '<script>for (;;);</script>',
      });
      expect(errorOf(await browse('/gone')).code).toBe('HTTP_ERROR');
      expect(errorOf(await browse('/file')).message).toContain('Document Loader');
      expect(errorOf(await browse('/', { waitFor: 'p[' })).code).toBe('INVALID_PARAMETER');
      expect(errorOf(await browse('/busy', { timeoutSeconds: 1 })).code).toBe('TIMEOUT');
    });
  });

  it('has a Chromium that reaches nothing by itself', async () => {
    const { url, port, contacts } = await forbidden();
    const browser = await launch(findChromium(path));
    onTestFinished(() => browser.close());
    for (const address of [url, `http://localhost:${port}`])
      await expect((await browser.newPage()).goto(address)).rejects.toThrow('net::ERR_PROXY');
    expect(contacts).toEqual([]);
  });
});
