import { describe, expect, it } from 'vitest';
import { compile } from '@/lib/graph/compile';
import { importWorkflow } from '@/lib/importers';
import { catalogue } from '@/lib/nodes/catalogue';
import { app, chatflow, llm, start, template } from '../support/dify';
import { base, lc, manual, set, workflow } from './n8n/files';

const bring = (document, defaultModel = null as Record<string, string> | null) =>
  importWorkflow(Buffer.from(typeof document === 'string' ? document : JSON.stringify(document)), {
    catalogue,
    defaultModel,
    credentials: new Set(['KEY']),
  });
const namesIn = ({ file }) => [...new Set(compile(file, catalogue).resources.map(({ name }) => name))];
const dify = (node, more?) => app({ s: start(), x: node }, undefined, more);
const request = (parameters) =>
  workflow([manual, base('It', 'httpRequest', 4.2, { url: 'https://a.test', ...parameters })]);
const pair = (name, value) => ({ parameters: [{ name, value }] });

describe("the workspace's credentials and variables", () => {
  it.each([
    ['is put together of pieces', dify(llm([['user', '${var{{#context#}}iable.V}']]))],
    [
      'stands in a role',
      dify(
        llm([
          ['${variable.V}', 'a'],
          ['user', 'b'],
        ]),
      ),
    ],
    ['stands in a method', request({ method: '${credential.KEY}' })],
  ])('refuse a foreign file whose reference %s', (_, document) => {
    expect(() => bring(document)).toThrow(/names Millrace's (variable V|credential KEY)/);
  });

  it("are not what n8n's environment reads", () => {
    expect(namesIn(bring(workflow([manual, set('It', { v: '={{ $env.HOST }}' })])))).toEqual(['N8N_HOST']);
  });

  it('serve the default model', () => {
    const steps = [{ type: 'llmInstruction', config: { instruction: 'Hi' } }];
    expect(namesIn(bring({ steps }, { provider: 'openai', model: 'o3', apiKey: '${credential.KEY}' }))).toEqual([
      'KEY',
    ]);
  });

  it('are reported where a Millrace workflow uses one', () => {
    const nodes = [
      { id: 'begin', type: 'start' },
      { id: 'call', type: 'http', config: { url: 'https://a.test/?k=${credential.KEY}' } },
    ];
    const { report } = bring({ format: 1, name: 'Mill', nodes, edges: [{ from: 'begin', to: 'call' }] });
    expect(report.remarks).toEqual([{ text: expect.stringContaining('credential KEY') }]);
  });
});

describe('a key goes to the vault', () => {
  const call = { type: 'http-request', method: 'get', url: 'https://a.test' };
  const kept = { ...call, body: { type: 'binary' } };
  const proxied = (parameters) => request({ ...parameters, options: { proxy: 'https://proxy.test' } });
  const environment_variables = [{ name: 'MAP_KEY', value_type: 'string', value: 'swordfish' }];

  it.each([
    ["a Dify placeholder's headers", dify({ ...kept, headers: 'Accept:text/html\nX-Api-Key:swordfish' })],
    ['its parameters', dify({ ...kept, params: 'key:swordfish' })],
    ['its form', dify({ ...call, body: { type: 'form-data', data: [{ key: 'password', value: 'swordfish' }] } })],
    ['a tool', dify({ type: 'tool', tool_parameters: { key: { type: 'mixed', value: 'swordfish' } } })],
    ['a variable that only requests read', dify({ ...call, params: 'k:{{#env.MAP_KEY#}}' }, { environment_variables })],
    ["an n8n placeholder's headers", proxied({ headerParameters: pair('Cookie', '=swordfish') })],
    ['its query', proxied({ queryParameters: pair('key', 'swordfish') })],
    ['its headers in JSON', proxied({ jsonHeaders: '{"X-Auth": "swordfish"}' })],
    [
      "an AnythingLLM placeholder's headers",
      { steps: [{ type: 'x', config: { headers: [{ key: 'X-Key', value: 'swordfish' }] } }] },
    ],
  ])('from %s', (_, document) => {
    const { file, report, credentials } = bring(document);
    expect(JSON.stringify([file, report])).not.toContain('swordfish');
    expect(credentials).toMatchObject([{ value: 'swordfish' }]);
  });

  const RANDOM = '9f8e7d6c5b4a39281706aabbccdd';
  const flow = (step) => ({
    steps: [{ type: 'start', config: { variables: [{ name: 'map_key', value: RANDOM }] } }, step],
  });
  const remembered = (name) => ({ conversation_variables: [{ name, value_type: 'string', value: RANDOM }] });

  it.each([
    ['Edit Fields', workflow([manual, set('It', { map_key: RANDOM })])],
    [
      "a placeholder's fields",
      workflow([manual, base('It', 'set', 9, { fields: { values: [{ name: 'apiKey', stringValue: RANDOM }] } })]),
    ],
    ["a placeholder's webhook address", proxied({ url: `https://hooks.test/services/T01/${RANDOM}` })],
    ["a placeholder's bot address", proxied({ url: `=https://chat.test/bot123:${RANDOM}/{{ $json.method }}` })],
    ['a conversation variable', dify({ ...call, headers: 'K:{{#conversation.api_key#}}' }, remembered('api_key'))],
    [
      'a variable that a prompt reads',
      dify(llm([['user', '{{#env.MAP_KEY#}}']]), {
        environment_variables: [{ name: 'MAP_KEY', value_type: 'string', value: RANDOM }],
      }),
    ],
    ["a flow's variable in a request", flow({ type: 'apiCall', config: { url: 'https://a.test?k=${map_key}' } })],
    ["a flow's variable in a prompt", flow({ type: 'llmInstruction', config: { instruction: '${map_key}' } })],
  ])('from %s, if it is random', (_, document) => {
    const { file, report, credentials } = bring(document);
    expect(JSON.stringify([file, report])).not.toContain(RANDOM);
    expect(credentials).toMatchObject([{ value: RANDOM }]);
    expect(JSON.stringify(report.remarks)).toContain(credentials[0].name);
  });

  it('but an id or a word stays in its field', () => {
    const fields = { sheet_id: RANDOM, sort_key: 'created_at_descending', author: 'Ada Lovelace' };
    expect(bring(workflow([manual, set('It', fields)])).credentials).toEqual([]);
  });

  it('but an expression stays in its placeholder', () => {
    expect(bring(proxied({ headerParameters: pair('X-Key', '={{ $json.key }}') })).credentials).toEqual([]);
  });
});

describe("a Dify app's secret", () => {
  const VALUE = 'plain old swordfish';
  const secret = (name, value) => ({ name, value_type: 'secret', value });
  const environment_variables = [
    secret('K', VALUE),
    secret('HOOK', 'https://hooks.test/abc'),
    { name: 'BASE', value_type: 'string', value: 'https://base.test/v1' },
  ];
  const call = (url) => ({ type: 'http-request', method: 'get', url, headers: 'X-Key:{{#env.K#}}' });

  it.each([
    ['https://a.test/x', 'a.test'],
    ['{{#env.BASE#}}/x', 'base.test'],
    ['{{#env.HOOK#}}', 'hooks.test'],
    ['{{#s.where#}}/x', 'no-host-yet.invalid'],
    ['https://a.test{{#s.where#}}', 'no-host-yet.invalid'],
  ])('that is sent to %s is limited to %s', (url, host) => {
    const nodes = { s: start({ where: 'text-input' }), x: call(url) };
    const { credentials, report } = bring(app(nodes, undefined, { environment_variables }));
    expect(credentials.find(({ name }) => name === 'MILL_K')).toEqual({ name: 'MILL_K', value: VALUE, hosts: [host] });
    expect(JSON.stringify(report).includes('where MILL_K may be sent')).toBe(host.endsWith('.invalid'));
  });

  it('stays as it was declared, wherever it is sent', () => {
    const more = { environment_variables: [secret('K', 'sword+fish%21')] };
    const { credentials, report } = bring(dify(call('https://a.test?k={{#env.K#}}'), more));
    expect(credentials).toMatchObject([{ value: 'sword+fish%21' }]);
    expect(JSON.stringify(report)).not.toContain('Check its secret');
  });

  it('is taken out of every place where it was pasted', () => {
    const nodes = {
      s: start({ topic: 'text-input' }),
      ask: llm([['user', `The key is ${VALUE}.`]], { desc: VALUE }),
      text: template(`{{ "${VALUE}" | upper }}`),
      kept: { type: 'tool', remark: VALUE },
      send: { ...call('https://a.test'), params: `q:${VALUE}` },
    };
    const features = { opening_statement: VALUE };
    const { file, report } = bring(chatflow(nodes, undefined, { environment_variables, features }));
    expect(JSON.stringify([file, report])).not.toMatch(/swordfish/);
    expect(file.nodes.find(({ id }) => id === 'ask').config.prompt).toBe('The key is [vault:MILL_K].');
    expect(report.remarks).toContainEqual({ node: 'ask', text: expect.stringContaining('held a secret') });
  });

  it('that is too short to tell from a word is reported where it is repeated', () => {
    const { report } = bring(dify(llm([['user', 'Say rye']]), { environment_variables: [secret('K', 'rye')] }));
    expect(report.remarks).toContainEqual({ text: expect.stringContaining('could be ordinary text') });
  });
});

describe('nothing is lost silently', () => {
  it("keeps the fields of every item in an example of n8n's", () => {
    const jsonSchemaExample = '{"rows": [{"a": 1}, {"a": "x", "b": true}]}';
    const nodes = [manual, lc('It', 'informationExtractor', 1, { schemaType: 'fromJson', jsonSchemaExample })];
    const { file } = bring(workflow([...nodes, lc('M', 'lmChatOpenAi', 1)], 'Go > It, M ai_languageModel It'));
    const { rows } = file.nodes.find(({ id }) => id === 'it').config.schema.properties;
    expect(rows.items.properties).toEqual({ a: {}, b: { type: 'boolean' } });
  });

  it('keeps what was written on nodes', () => {
    const noted = workflow([manual, set('It', { v: 'a' }, {}, { notes: 'Mind the wheel' })]);
    expect(bring(noted).file.notes).toMatchObject([{ text: 'It: Mind the wheel' }]);
    expect(bring(dify(llm([['user', 'Hi']], { desc: 'Greets' }))).file.notes).toMatchObject([{ text: 'x: Greets' }]);
  });

  it.each([
    ['at the same time', workflow([manual, set('A', {}), set('B', {})], 'Go > A, Go > B')],
    [
      'leaves out the secret K',
      dify(llm([['user', 'Hi']]), { environment_variables: [{ name: 'K', value_type: 'secret', value: ' ' }] }),
    ],
    [
      'escaped for its place',
      dify(
        { type: 'http-request', method: 'get', url: 'https://a.test/{{#env.PATH#}}' },
        { environment_variables: [{ name: 'PATH', value_type: 'string', value: 'v1/users' }] },
      ),
    ],
    ['time limit', { ...workflow([manual]), settings: { executionTimeout: 60 } }],
    ['pinned data', { ...workflow([manual]), pinData: { Go: [{ json: {} }] } }],
    [
      'redirectUrl',
      workflow([
        base('It', 'formTrigger', 2, {
          options: { respondWithOptions: { values: { redirectUrl: 'https://a.test' } } },
        }),
      ]),
    ],
    ['responseCode', workflow([base('It', 'webhook', 1, { responseCode: 201 })])],
    ['as HTML', workflow([manual, base('It', 'respondToWebhook', 1.1, { respondWith: 'text' })])],
    ['answers no chat', workflow([lc('Chat', 'chatTrigger', 1.1), base('It', 'respondToWebhook', 1.1)])],
    ['legacy order', { ...workflow([manual, base('It', 'merge', 3)]), settings: {} }],
    ['follows no redirect', request({ options: { redirect: { redirect: { followRedirects: false } } } })],
  ])('reports %s', (words, document) => {
    expect(JSON.stringify(bring(document).report)).toContain(words);
  });
});
