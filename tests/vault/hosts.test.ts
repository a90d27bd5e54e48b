import { expect, it } from 'vitest';
import { useApp } from '../api/suite';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { newStore } from '../knowledge/stores';
import { agent, callsOnce } from '../support/agent';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { line, node, withModel } from '../support/flows';
import { serve } from '../support/loopback';
import { describeWithProgram } from '../support/programs';
import { errorOf, outputOf, scenario, service } from '../support/scenario';

const SECRET = 'Tok-0123456789abcdef';
const KEY = '${credential.KEY}';
const REFUSED = 'CREDENTIAL_HOST_REFUSED';
const prompt = node('ask', 'ai-prompt', { prompt: '?' });
const one = (type, config) => line([node('a', type, config)]);
const modelAt = (url, more) => ({ provider: 'generic-url', baseUrl: `${url}/v1`, model: 'a', ...more });

describeOnSqlite('a credential that is limited to its hosts', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  const limit = ({ url }, more = {}) =>
    suite.api.ok('PUT', '/credentials/KEY', { type: 'bearer', value: SECRET, hosts: [url], ...more });

  it.each(
    Object.entries({
      'the Credential field': (url) => one('http', { url, credential: 'KEY' }),
      'a header': (url) => one('http', { url, headers: { a: KEY } }),
      'a URL': (url) => one('http', { url: `${url}/${KEY}` }),
      'a body': (url) => one('http', { url, method: 'POST', bodyType: 'form', body: { a: { b: KEY } } }),
      'a scraped page': (url) => one('web-scraping', { url, headers: { a: KEY } }),
      'a loaded document': (url) => one('document-loader', { url: `${url}/?${KEY}` }),
      'an MCP server': (url) => one('mcp', { url, bearer: KEY, operation: 'list' }),
      "an MCP program's environment": () => one('mcp', { command: 'any', env: { A: KEY }, operation: 'list' }),
      "a model's key": (url) => withModel(prompt, modelAt(url, { apiKey: KEY })),
      "a model's address": (url) => withModel(prompt, modelAt(`${url}/${KEY}`)),
      "a fallback's key": (url, own) => withModel(prompt, modelAt(own, { models: [modelAt(url, { apiKey: KEY })] })),
      "an agent's MCP server": (url, own) =>
        withModel(agent({ tools: [{ type: 'mcp', url, bearer: KEY }] }), modelAt(own)),
    }),
  )('goes to no other in %s', async (_, workflow) => {
    const [own, other] = [await service(), await service()];
    await limit(own);
    const run = await suite.api.runOnce(workflow(other.url, own.url));
    expect(errorOf(run).code).toBe(REFUSED);
    expect(other.calls).toEqual([]);
    expect(JSON.stringify([run, await suite.api.steps(run)]).toLowerCase()).not.toContain(SECRET.toLowerCase());
  });

  it("cannot stand in a fallback's name, which the ledger would show", async () => {
    const own = await service();
    await limit(own);
    for (const fallback of [KEY, modelAt(own.url, { model: `a-${KEY}` })]) {
      const workflow = withModel(prompt, modelAt(own.url, { models: [fallback] }));
      await expect(suite.api.runOnce(workflow)).rejects.toThrow('SECRET_NOT_ALLOWED');
    }
  });

  it('goes to no other when a form tests a model, lists tools or moves a store', async () => {
    const [own, other, { api }] = [await fakeEmbedder(), await service(), suite];
    await limit(own);
    const store = await newStore(api, { ...own.config, apiKey: KEY });
    await store.insert([{ source: 'a', text: 'Hello' }]);
    const refused = { body: { error: { problems: [{ code: REFUSED }] } } };
    const model = modelAt(other.url, { apiKey: KEY });
    for (const [method, path, body] of [
      ['POST', '/models/test', { model }],
      ['POST', '/stores', { name: 'other', model }],
      ['POST', '/mcp/tools', { server: { url: other.url, bearer: KEY } }],
      ['PUT', `${store.path}/backend`, { type: 'http', url: other.url, apiKey: KEY }],
    ])
      expect(await api.request(method, path, body), path).toMatchObject(refused);
    expect(other.calls).toEqual([]);

    await limit(other);
    expect(await api.request('POST', `${store.path}/query`, { query: 'Hello' })).toMatchObject(refused);
  });

  it('follows no redirect off them where the address could repeat it, and leaves a header behind', async () => {
    const other = await service();
    const own = await service(({ url }) => ({ status: 302, headers: { location: other.url + url } }));
    await limit(own);
    expect(errorOf(await suite.api.runOnce(one('http', { url: `${own.url}/${KEY}` }))).code).toBe(REFUSED);
    errorOf(await suite.api.runOnce(one('mcp', { url: `${own.url}/${KEY}`, operation: 'list' })));
    errorOf(await suite.api.runOnce(withModel(prompt, modelAt(`${own.url}/${KEY}`))));
    await limit(own, { type: 'api-key', in: 'query', name: 'key' });
    const signed = one('http', { url: own.url, credential: 'KEY' });
    expect(errorOf(await suite.api.runOnce(signed)).code).toBe(REFUSED);
    expect(other.calls).toEqual([]);

    await limit(own);
    outputOf(await suite.api.runOnce(signed));
    expect(other.calls.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('is not sent under the name of another site', async () => {
    const own = await service();
    await limit(own);
    const run = await suite.api.runOnce(
      one('http', { url: own.url, credential: 'KEY', headers: { Host: 'example.com' } }),
    );
    expect([errorOf(run).code, own.calls]).toEqual([REFUSED, []]);
  });

  it("stays out of the way of an agent's model and its fallbacks", async () => {
    const [shop, down] = [await service(), await fakeCompletions(() => ({ status: 503 }))];
    const model = await callsOnce(['look', {}]);
    await limit(shop);
    for (const [name, { url }] of [
      ['DOWN', down],
      ['MODEL', model],
    ])
      await suite.api.ok('PUT', `/credentials/${name}`, { type: 'secret', value: `key-of-${name}`, hosts: [url] });
    const tools = [{ type: 'node', name: 'look', nodeType: 'http', config: { url: shop.url, headers: { a: KEY } } }];
    const chain = {
      ...down.config,
      apiKey: '${credential.DOWN}',
      models: [{ ...model.config, apiKey: '${credential.MODEL}' }],
    };
    expect(outputOf(await suite.api.runOnce(withModel(agent({ tools }), chain))).reply).toContain('"ok":true');
    expect(shop.calls[0].headers.a).toBe(SECRET);
  });

  describeWithProgram('chromium', 'in the browser', (chromium) => {
    it('keeps a page that has it from asking any other host', { timeout: 60_000 }, async () => {
      const other = await service();
      const page = `<p>Shop</p><img src="${other.url}/a.png">`;
      const own = await serve((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page));
      const { api } = await scenario(fresh, { MILLRACE_CHROMIUM: chromium });
      await api.ok('PUT', '/credentials/KEY', { type: 'bearer', value: SECRET, hosts: [own.url] });
      expect(outputOf(await api.runOnce(one('browse', { url: `${own.url}/?key=${KEY}` }))).text).toContain('Shop');
      expect(other.calls).toEqual([]);
    });
  });
});
