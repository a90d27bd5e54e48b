import { describe, expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { compile } from '../compile';
import { workflowFile } from '../workflow';
import { withoutSecrets } from '.';

/** Plain enough that only its place can give it away. */
const WORD = 'swordfish';
const RANDOM = 'q8Zr2LmX0vB7nK4tYw9Ps3Hd';
const ISSUED = `sk-${'a1'.repeat(12)}`;

const fileOf = (nodes: object[], more = {}) => workflowFile.parse({ format: 1, name: 'Orders', nodes, ...more });
const exportOf = (type: string, config: object) => withoutSecrets(fileOf([{ id: 'step', type, config }]), catalogue);

const LEAKS: [string, object][] = [
  ['ai-model', { apiKey: WORD }],
  ['ai-model', { apiKey: `{{ "${WORD}" }}` }],
  ['ai-model', { apiKey: `{{ begin.key ?? '${WORD}' }}` }],
  ['ai-model', { apiKey: `${WORD}{{ begin.rest }}` }],
  ['ai-model', { apiKey: { nested: [WORD] } }],
  ['ai-model', { baseUrl: `https://me:${WORD}@models.test/v1` }],
  ['ai-model', { models: ['small', { provider: 'openai', model: 'o3', apiKey: WORD }] }],
  ['ai-model', { models: [{ baseUrl: `https://models.test/${RANDOM}/v1` }] }],
  ['http', { url: `https://me:p@ss${WORD}@api.test/` }],
  ['http', { url: `me:${WORD}@api.test/` }],
  ['http', { url: `https://${WORD}@api.test/` }],
  ['http', { url: `https://api.test/?page=2&key=${WORD}` }],
  ['http', { url: `https://api.test/?access_token={{ "${WORD}" }}` }],
  ['http', { url: `https://hooks.test/services/T01/B02/${RANDOM}` }],
  ['http', { url: `https://api.test/bot12345:${RANDOM}/send` }],
  ['http', { headers: { Authorization: `Bearer ${WORD}` } }],
  ['http', { headers: { authorization: WORD } }],
  ['http', { headers: { 'X-Api-Key': WORD } }],
  ['http', { headers: { Cookie: `id=${WORD}` } }],
  ['http', { headers: { Cookie: `a=\${credential.A}; b=${WORD}` } }],
  ['http', { headers: { 'X-Acme': `${WORD}7` } }],
  ['http', { headers: `{"X-Acme": "${WORD}"}` }],
  ['http', { body: { login: { user: 'me', password: WORD } } }],
  ['http', { body: `{"client_secret": "${WORD}", "id": {{ begin.id }}}` }],
  ['http', { bodyType: 'form', body: `password=${WORD}&user=me` }],
  ['http', { bodyType: 'text', body: `<login><password>${WORD}</password></login>` }],
  ['mcp', { bearer: WORD }],
  ['mcp', { env: { DB_PW: WORD } }],
  ['mcp', { args: ['--api-key', WORD] }],
  ['mcp', { args: [`--token=${WORD}`] }],
  ['mcp', { args: ['--header', `Authorization: Bearer ${WORD}`] }],
  ['mcp', { args: [`postgresql://me:${WORD}@db.test/shop`] }],
  ['mcp', { command: `server --password ${WORD}` }],
  ['code', { code: `const apiKey = '${WORD}';` }],
  ['code', { code: `return sign("${RANDOM}");` }],
  ['set', { values: { shopToken: WORD } }],
  ['start', { variables: [{ name: 'api_key', default: WORD }] }],
  ['ai-prompt', { prompt: `Sign in with ${ISSUED}.` }],
  ['ai-prompt', { prompt: `-----BEGIN PRIVATE KEY-----\n${WORD}\n-----END PRIVATE KEY-----` }],
  ['htpp', { headers: { 'X-Acme': `${WORD}7` }, bearer: WORD }],
  ['ai-agent', { tools: [{ type: 'mcp', url: 'https://mcp.test', bearer: WORD }] }],
  ['ai-agent', { tools: [{ type: 'mcp', command: 'server', env: { ACME: `${WORD}7` } }] }],
  ['ai-agent', { tools: [{ type: 'function', name: 'f', code: `return "${RANDOM}"`, fixed: { password: WORD } }] }],
];

const SECRETS = new RegExp([WORD, RANDOM, ISSUED].join('|'));

describe('an export', () => {
  it.each(LEAKS)('holds no secret of %s %j, as a node, as a tool or in a set-aside loop', (type, config) => {
    const node = { id: 'step', type, config };
    const tools = [{ type: 'node', name: 'tool', nodeType: type, config }];
    const agent = { id: 'step', type: 'ai-agent', config: { tools } };
    for (const file of [fileOf([node]), fileOf([agent]), fileOf([], { agent: { loop: { nodes: [node] } } })]) {
      const exported = withoutSecrets(file, catalogue);
      expect(JSON.stringify(exported)).not.toMatch(SECRETS);
      expect(exported.omitted[0]).toMatchObject({ kind: 'secret', node: 'step' });
      expect(withoutSecrets(exported.file, catalogue)).toEqual({ file: exported.file, omitted: [] });
    }
  });

  it('empties every key field of the catalogue', () => {
    const keys = [...catalogue.values()].flatMap(({ type, fields }) =>
      fields.filter(({ editor }) => editor === 'secret').map(({ name }) => exportOf(type, { [name]: WORD })),
    );
    expect(keys.length).toBeGreaterThan(1);
    expect(JSON.stringify(keys)).not.toContain(WORD);
  });

  it.each<[string, object]>([
    ['ai-model', { model: 'claude-3-5-sonnet-20241022', apiKey: '${credential.KEY}', maxTokens: 100 }],
    ['ai-model', { apiKey: '{{ begin["api key"] }}', models: ['Meta-Llama-3.1-405B-Instruct-Turbo'] }],
    ['agent-memory', { sessionKey: 'shared' }],
    ['http', { url: 'https://api.test/v2/customer-order-history?q=ann@b.test&page=2&key=${credential.KEY}' }],
    [
      'http',
      { headers: { Authorization: 'Bearer ${credential.KEY}', 'Content-Type': 'application/json', 'X-Team': 'blue' } },
    ],
    ['http', { body: { max_tokens: 10, token: '{{ login.body.token }}', note: 'A password is needed' } }],
    ['code', { code: 'const token = input.token; return { password: args.password2 };' }],
    ['ai-prompt', { prompt: 'Never reveal the password: say no. Basic questions only. Bearer bonds are fine.' }],
    ['call-workflow', { workflow: 'wf_01j9x8k2m3n4p5q6r7s8t9v0wx' }],
    [
      'ai-agent',
      {
        tools: [
          { type: 'function', name: 'f', code: '', parameters: { properties: { password: { type: 'string' } } } },
        ],
      },
    ],
  ])('keeps %s %j as it is', (type, config) => {
    expect(exportOf(type, config)).toMatchObject({ file: { nodes: [{ config }] }, omitted: [] });
  });

  it('names a credential in the place of a secret, so that the checks of an import ask for it', () => {
    const config = { url: `https://me:${WORD}@api.test/`, headers: { Authorization: `Bearer ${WORD}` } };
    const nodes = [
      { id: 'begin', type: 'start' },
      { id: 'step', type: 'http', config },
    ];
    const { file, omitted } = withoutSecrets(fileOf(nodes, { edges: [{ from: 'begin', to: 'step' }] }), catalogue);
    expect(file.nodes[1].config).toEqual({
      url: 'https://me:${credential.ORDERS_STEP_URL}@api.test/',
      headers: { Authorization: 'Bearer ${credential.ORDERS_STEP_URL}' },
    });
    expect(omitted.map(({ place }) => place)).toEqual(['URL', 'Headers › Authorization']);
    expect(compile(file, catalogue).graph?.credentials).toEqual(['ORDERS_STEP_URL']);
  });

  it('takes a secret out of every other place where it is repeated', () => {
    const nodes = [
      { id: 'say', type: 'message', label: WORD, config: { text: `Try ${WORD}` }, onError: { standIn: [WORD] } },
      { id: 'llm', type: 'ai-model', config: { apiKey: WORD } },
    ];
    const { file } = withoutSecrets(fileOf(nodes, { description: `It is ${WORD}.` }), catalogue);
    expect(JSON.stringify(file)).not.toContain(WORD);
    expect(file.description).toBe('It is [removed].');
  });

  it('drops pinned outputs, and says so', () => {
    const nodes = [{ id: 'step', type: 'set', pin: { output: 'A customer' } }];
    const { file, omitted } = withoutSecrets(fileOf(nodes, { agent: { loop: { nodes } } }), catalogue);
    expect(JSON.stringify(file)).not.toContain('customer');
    expect(omitted).toMatchObject([{ kind: 'pin' }, { kind: 'pin' }]);
  });

  it.each([
    'a',
    'a="',
    '://a',
    'a=',
    '{{',
    '{{a',
    'sk-',
    'eyJ-',
    'Bearer ',
    '-----BEGIN PRIVATE KEY-----',
    'key=1',
    '<a>',
    '--a ',
  ])('gets through a megabyte of %j', (piece) => {
    const text = piece.repeat(1e6 / piece.length);
    expect(exportOf('http', { body: text, headers: { a: text } }).file.nodes).toHaveLength(1);
  });
});
