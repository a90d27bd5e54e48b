import { expect, it } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { line, node, withModel } from '../support/flows';
import { serve } from '../support/loopback';
import { errorOf, outputOf, scenario } from '../support/scenario';
import { pdf, say } from './files';

const PAGE = `<html><head><title>Shop</title><meta name="stock" content="7"></head><body><nav><a href="/help">Help</a></nav>
  <main><h1>Prices</h1><p class="price">Tea <b>3</b></p><p class="price">Café 4</p></main></body></html>`;
const LONG = Array.from({ length: 12 }, (_, n) => `<p>Section${n} ${'word '.repeat(120)}</p>`).join('');
const TWO_PAGES = pdf([{ content: say('One', 50, 700) }, { content: say('Two', 50, 700) }]);

const site = (page = () => PAGE) =>
  serve(({ url }, response) => {
    if (url === '/terms') return response.end(TWO_PAGES);
    response.writeHead(url === '/gone' ? 404 : 200, { 'content-type': 'text/html; charset=windows-1252' });
    response.end(Buffer.from(page(), 'latin1'));
  });

describeOnSqlite('the document nodes', (fresh) => {
  async function start(settings?) {
    const { api, app } = await scenario(fresh, settings);
    return { api, app, run: (type, config, input?) => api.runOnce(line([node('n', type, config)]), input) };
  }

  it("reads the run's attachment by page, and splits it", async () => {
    const { api, run } = await start();
    const { id: attachment } = await api.upload('terms.pdf', TWO_PAGES);
    expect(outputOf(await run('read-document', {}, { attachment }))).toMatchObject({
      source: 'terms.pdf',
      pages: [
        { page: 1, text: 'One' },
        { page: 2, text: 'Two' },
      ],
    });
    const flow = line([node('d', 'document-loader', { source: 'file' }), node('s', 'text-splitter', { size: 4 })]);
    expect(outputOf(await api.runOnce(flow, { attachment })).chunks).toEqual(['One', 'Two']);
  });

  it('splits a long text as it does a short one, and refuses an overlap as large as a chunk', async () => {
    const { api, run } = await start();
    const { chunks } = outputOf(
      await run('text-splitter', { by: 'sentences', size: 9, overlap: 0 }, { text: 'Go home. '.repeat(500) }),
    );
    expect(chunks).toEqual(Array(500).fill('Go home.'));
    const { id } = await api.ok('POST', '/workflows', line([node('s', 'text-splitter', { size: 5, overlap: 5 })]));
    expect((await api.request('POST', `/workflows/${id}/publish`)).body.error.problems).toMatchObject([
      { field: 'overlap' },
    ]);
  });

  it('loads a URL or a text, and names each', async () => {
    const [{ run }, { url }] = [await start(), await site()];
    expect(outputOf(await run('document-loader', { url: `${url}/terms` }))).toMatchObject({
      text: 'One\n\nTwo',
      source: `${url}/terms`,
    });
    expect(errorOf(await run('document-loader', { url: `${url}/gone` }))).toMatchObject({ code: 'HTTP_ERROR' });
    const sourceOf = async (text) => outputOf(await run('document-loader', { source: 'text' }, { text })).source;
    expect(await sourceOf('a')).not.toBe(await sourceOf('b'));
  });

  it('loads nothing from a private address', async () => {
    const [{ run }, { url, calls }] = [await start({ MILLRACE_ALLOW_HOSTS: '' }), await site()];
    for (const type of ['document-loader', 'web-scraping'])
      expect(errorOf(await run(type, { url })).code).toBe('HOST_NOT_ALLOWED');
    expect(calls).toEqual([]);
  });

  it('writes a sheet that the next step reads', async () => {
    const { api } = await start();
    const rows = [{ sku: '007', note: '=SUM(A1)' }];
    for (const fileName of ['out', 'out.csv']) {
      const flow = line([node('w', 'spreadsheet', { operation: 'write', fileName }), node('r', 'spreadsheet')]);
      expect(outputOf(await api.runOnce(flow, { rows })).rows).toEqual(rows);
    }
  });

  it('scrapes text, HTML or what a selector matches', async () => {
    const [{ run }, { url }] = [await start(), await site()];
    const scrape = (config) => run('web-scraping', { url, ...config });
    const select = (querySelector) => scrape({ captureAs: 'querySelector', querySelector });
    expect(outputOf(await scrape({}))).toMatchObject({
      text: '# Prices\n\nTea 3\n\nCafé 4',
      title: 'Shop',
      links: [{ url: `${url}/help` }],
    });
    expect(outputOf(await scrape({ wholePage: true })).text).toMatch(/^Help/);
    expect(outputOf(await scrape({ captureAs: 'html', directOutput: true }))).toBe(PAGE);
    expect(outputOf(await select('.price, meta[name=stock]')).matches).toEqual(['7', 'Tea 3', 'Café 4']);
    expect(errorOf(await select('.none')).code).toBe('NO_MATCH');
    expect(errorOf(await select('p[')).code).toBe('INVALID_PARAMETER');
  });

  it('summarises only what is too large for the model, and pays for no finished part twice', async () => {
    let page = LONG;
    const [{ api, app }, { url }] = [await start(), await site(() => page)];
    const sectionsOf = ({ messages }) =>
      JSON.stringify(messages.at(-1))
        .match(/Section\d+/g)
        .join(' ');
    const model = await fakeCompletions((request) =>
      model.requests.length === 3 ? { status: 400 } : { say: sectionsOf(request) },
    );
    const scraping = (config) => withModel(node('n', 'web-scraping', { url, ...config }), model.config);
    for (const config of [{}, { contextTokens: 1024, enableSummarization: false }]) {
      expect(outputOf(await api.runOnce(scraping(config))).summarised).toBe(false);
    }

    const begun = await api.runOnce(scraping({ contextTokens: 1024 }));
    expect(errorOf(begun).code).toBe('MODEL_ERROR');
    page = PAGE;
    await app.restart();
    await api.ok('POST', `/runs/${begun.id}/resume`);
    const { text, summarised } = outputOf(await api.settled(begun));
    expect([summarised, text.split(/\s+/)]).toEqual([true, LONG.match(/Section\d+/g)]);
    expect(model.requests.map((request) => sectionsOf(request).split(' ')[0].slice(7))).toEqual([
      '0',
      '2',
      '4',
      '4',
      '6',
      '8',
      '10',
    ]);
    expect(JSON.stringify(await api.steps(begun))).toContain('in 6 model calls');
  });

  it("keeps a summary within the step's budget", async () => {
    const [{ api }, { url }, model] = [await start(), await site(() => LONG), await fakeCompletions()];
    const run = await api.runOnce(
      withModel(node('n', 'web-scraping', { url, contextTokens: 1024, budgetTokens: 50 }), model.config),
    );
    expect([errorOf(run).code, model.requests]).toEqual(['BUDGET_EXCEEDED', []]);
  });

  it('says how to get a browser where there is none', async () => {
    const { api } = await start();
    const { id } = await api.ok('POST', '/workflows', line([node('b', 'browse', { url: 'https://example.com' })]));
    const { problems } = (await api.request('POST', `/workflows/${id}/publish`)).body.error;
    expect(problems).toMatchObject([
      { code: 'UNKNOWN_RESOURCE', node: 'b', message: expect.stringContaining('MILLRACE_CHROMIUM') },
    ]);
    expect((await api.ok('GET', '/programs')).items).toEqual([]);
  });
});
