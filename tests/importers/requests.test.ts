import { expect, it } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { app, start } from '../support/dify';
import { sendJson, serve } from '../support/loopback';
import { base, manual, set, workflow } from './n8n/files';
import { useImports } from './n8n/imports';

const KEY = 'ab+c/d e"f==';
const n8n = (parameters, ...before) => workflow([manual, ...before, base('It', 'httpRequest', 4.2, parameters)]);
const json = (url, jsonBody) => n8n({ url, method: 'POST', sendBody: true, specifyBody: 'json', jsonBody });
const dify = (settings) => app({ s: start(), x: { type: 'http-request', method: 'post', ...settings } });
const anythingLlm = (config) => ({ steps: [{ type: 'apiCall', config: { method: 'POST', ...config } }] });
const millrace = (config) => ({
  format: 1,
  name: 'Mill',
  nodes: [
    { id: 'begin', type: 'start' },
    { id: 'call', type: 'http', config: { method: 'POST', ...config } },
  ],
  edges: [{ from: 'begin', to: 'call' }],
});

describeOnSqlite('an imported request', (fresh) => {
  const { bring } = useImports(fresh);

  async function send(write) {
    const service = await serve((_, response) => sendJson(response, {}));
    const imported = await bring(write(service.url));
    await imported.run();
    const [{ url, text, headers }] = service.calls;
    return { ...imported, text, headers, query: Object.fromEntries(new URL(url, service.url).searchParams) };
  }

  it.each([
    [
      "n8n's parameters",
      (url) => n8n({ url, sendQuery: true, queryParameters: { parameters: [{ name: 'key', value: KEY }] } }),
    ],
    ["Dify's parameters", (url) => dify({ url, params: `key:${KEY}` })],
    ['a URL', (url) => anythingLlm({ url: `${url}?key=${encodeURIComponent(KEY)}` })],
  ])('sends the very key that stood in %s', async (_, write) => {
    const { query, report } = await send(write);
    expect([query, report.credentials.length]).toEqual([{ key: KEY }, 1]);
  });

  it('keeps in the vault a secret that shares its header with an expression', async () => {
    const headers = { Cookie: 'session1=k3y0fm1ne==; visits2024={{ 1 + 1 }}' };
    const sent = await send((url) => millrace({ url, headers }));
    expect(sent.headers.cookie).toBe('session1=k3y0fm1ne==; visits2024=2');
    expect(sent.report.credentials).toHaveLength(1);
    expect(JSON.stringify(sent.file)).not.toContain('k3y0fm1ne');
  });

  it('keeps in the vault a secret of a pinned output', async () => {
    const { file, report } = await send((url) => {
      const written = millrace({ url });
      written.nodes[1].pin = { output: { accessToken: 'k3y0fm1ne', name: 'Bolt' } };
      return written;
    });
    expect(report.credentials).toHaveLength(1);
    expect(file.nodes[1].pin.output).toEqual({ accessToken: expect.stringMatching(/^\[vault:/), name: 'Bolt' });
  });

  it('does not take an author for authentication', async () => {
    const { query, report } = await send((url) => millrace({ url: `${url}?author=plato&author_id=7&authToken=abc` }));
    expect([query, report.credentials.length]).toEqual([{ author: 'plato', author_id: '7', authToken: 'abc' }, 1]);
  });

  const [asJson, asForm] = [JSON.stringify({ key: KEY }), `key=${encodeURIComponent(KEY)}`];
  it.each([
    ["Dify's JSON", (url) => dify({ url, body: { type: 'json', data: asJson } }), asJson],
    ["AnythingLLM's JSON", (url) => anythingLlm({ url, bodyType: 'json', body: asJson }), asJson],
    ['a form that is written out', (url) => millrace({ url, bodyType: 'form', body: asForm }), asForm],
    ['a text', (url) => millrace({ url, bodyType: 'text', body: asForm }), asForm],
  ])('sends the very key that stood in %s', async (_, write, sent) => {
    const { text, report } = await send(write);
    expect([text, report.credentials.length]).toEqual([sent, 1]);
  });

  it.each([
    ['a number that is now sent as text', (url) => json(url, '{"pin": 1234}'), 'sent as text'],
    [
      'a key inside an expression, where no credential is filled in',
      (url) => json(url, '={{ { api_key: "swordfish" } }}'),
      'cannot hold a credential',
    ],
    [
      'a key that is read in two ways',
      (url) => millrace({ url: `${url}?key=sword%2Bfish`, headers: { 'X-Key': 'sword%2Bfish' } }),
      'escaped in one place',
    ],
  ])('is reported for %s', async (_, write, words) => {
    const { text, report } = await send(write);
    expect(JSON.stringify(report.remarks)).toContain(words);
    expect(text).not.toContain('${credential');
  });

  it.each(['$json.text', '$json.text.trim()', '$json.none || $json.text'])(
    'encodes %s once where its author encoded it',
    async (source) => {
      const { query } = await send((url) =>
        n8n({ url: `=${url}?q={{ encodeURIComponent(${source}) }}` }, set('Ask', { text: 'a b&c' })),
      );
      expect(query).toEqual({ q: 'a b&c' });
    },
  );
});
