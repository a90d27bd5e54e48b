import { expect, it } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { refusal } from '../../api/suite';
import { describeOnSqlite } from '../../support/database';
import { base, code, lc, manual, set, split, when, workflow } from './files';
import { useImports } from './imports';

const reading = (expression) => workflow([manual, set('It', { v: `={{ ${expression} }}` })]);
const many = split('Many', 'list');
const all = base('It', 'aggregate', 1, { aggregate: 'aggregateAllItemData' });
const yes = when('If', [['={{ $json.ok }}', 'boolean true']]);

describeOnSqlite('the import of an n8n workflow', (fresh) => {
  const { suite, upload, bring } = useImports(fresh);

  it.each([
    ['a date', reading('$now.toISO()'), '$now'],
    ['a regular expression', reading('$json.a.replace(/x/g, "")'), 'regular expressions'],
    ["one of n8n's own functions", reading('$json.a.extractEmail()'), 'extractEmail'],
    ['a name that is ours', reading('sys.runId'), 'sys'],
    ['a node that does not come before', reading("$('Other').item.json.a"), 'does not come before'],
    [
      'an item that was gathered',
      workflow([
        manual,
        many,
        base('Two', 'limit', 1, { maxItems: 2 }),
        set('It', { v: "={{ $('Many').item.json.a }}" }),
      ]),
      'gathered',
    ],
    [
      'all the items of branches that met again',
      workflow([manual, many, yes, all], 'Go > Many > If > It, If:1 > It'),
      'once for each branch',
    ],
    ['a wire that leads back', workflow([manual, set('It', {}), yes], 'Go > It > If, If:1 > It'), 'leads back'],
    [
      'a wire from its response',
      workflow([manual, base('It', 'respondToWebhook', 1.3), base('Log', 'noOp', 1)], 'Go > It, It:1 > Log'),
      'gives the response',
    ],
    [
      'several images',
      workflow([
        manual,
        lc('It', 'openAi', 1.8, { resource: 'image', operation: 'analyze', imageUrls: 'a.png, b.png' }),
      ]),
      'several images',
    ],
    [
      'a body that is also entered from outside',
      workflow([manual, base('It', 'splitInBatches', 3), set('Body', {})], 'Go > It, It:1 > Body > It, Go > Body'),
      'in the usual way',
    ],
    ['Python', workflow([manual, base('It', 'code', 2, { language: 'python' })]), 'Python'],
    ['a module', workflow([manual, code('It', "return require('crypto');")]), 'require'],
    ['an option', workflow([manual, base('It', 'httpRequest', 4.2, { options: { proxy: 'x' } })]), '"proxy"'],
    ['a newer version', workflow([manual, base('It', 'set', 9)]), 'version 9'],
    ['a type', workflow([manual, base('It', 'constructor', 1)]), 'constructor'],
  ])('keeps a node with %s as a placeholder', async (_, document, reason) => {
    const { report, file, publish } = await bring(document);
    expect(report.unsupported).toEqual([{ node: 'it', reason: expect.stringContaining(reason) }]);
    expect(file.nodes.find(({ id }) => id === 'it').config.original).toMatchObject(
      document.nodes.find(({ name }) => name === 'It'),
    );
    await expect(publish()).rejects.toThrow();
  });

  it('translates an agent, and keeps the tool that it cannot have beside it', async () => {
    const nodes = [
      lc('Chat', 'chatTrigger', 1.1),
      lc('Agent', 'agent', 2),
      lc('Model', 'lmChatOllama', 1),
      base('Mail', 'gmailTool', 2, {}, { credentials: { gmail: { id: 'abcdefgh12345678', name: 'Work' } } }),
    ];
    const { report } = await bring(workflow(nodes, 'Chat > Agent, Model ai_languageModel Agent, Mail ai_tool Agent'));
    expect(report).toMatchObject({ source: 'n8n', unsupported: [{ node: 'mail' }], credentials: [] });
  });

  it('refuses a key that goes to what is no host', async () => {
    const call = base('It', 'httpRequest', 4.2, { url: 'https://a!b.test/?key=swordfish' });
    expect((await upload(workflow([manual, call]))).body.error).toMatchObject({ code: 'DAMAGED_FILE' });
  });

  it('keeps notes, retries and nodes that never run, and plain steps stay plain', async () => {
    const stray = base('Stray', 'stopAndError', 1);
    const note = base('Note', 'stickyNote', 1, { content: '## Read me', color: 4 });
    const { file, run } = await bring(
      workflow([manual, set('A', { v: 'a' }, {}, { retryOnFail: true }), stray, note], 'Go > A'),
    );
    expect(file.notes).toMatchObject([{ text: '## Read me', colour: 'green' }]);
    expect(file.nodes.find(({ id }) => id === 'a')).toMatchObject({
      label: 'A',
      config: { values: { v: 'a' } },
      onError: { retries: 2 },
    });
    expect((await run()).output).toMatchObject({ a: { v: 'a' } });
  });

  it("moves a secret to the vault, and never picks one of the workspace's credentials", async () => {
    await suite.api.ok('PUT', '/credentials/N8N_SHOP', { type: 'secret', value: 'ours' });
    const headerParameters = { parameters: [{ name: 'X-Api-Key', value: 'k3y-0123456789abcdef' }] };
    const parameters = {
      url: 'https://shop.example.com',
      authentication: 'genericCredentialType',
      sendHeaders: true,
      headerParameters,
    };
    const { file, report } = await bring(
      workflow([
        manual,
        base('Get', 'httpRequest', 4.2, parameters, { credentials: { httpHeaderAuth: { name: 'Shop' } } }),
      ]),
    );
    expect(JSON.stringify(file)).not.toContain('k3y-');
    expect(report.credentials).toHaveLength(1);
    expect(file.nodes[1].config.credential).toBe('N8N_SHOP_2');
  });

  it('takes a copied selection, and a list of one workflow', async () => {
    const { nodes, connections } = workflow([set('A', { v: 'a' }), set('B', { v: '={{ $json.v }}b' })]);
    expect((await (await bring({ nodes, connections })).run()).output).toEqual({ v: 'ab' });
    expect((await (await bring([reading('1 + 1')])).run()).output).toEqual({ v: '2' });
  });

  const chain = (length) =>
    workflow([
      manual,
      ...Array.from({ length: length - 1 }, (_, at) => set(`S${at}`, { v: ['number', '={{ ($json.v ?? 0) + 1 }}'] })),
    ]);

  it('takes as many nodes as a workflow may have', async () => {
    expect((await (await bring(chain(LIMITS.nodes))).run()).output).toEqual({ v: LIMITS.nodes - 1 });
  });

  it.each([
    ['no nodes', { nodes: [], connections: {} }, 'At nodes: There are no nodes'],
    ['no connections', { nodes: [manual] }, 'At connections'],
    ['a node with no name', { nodes: [{ type: manual.type }], connections: {} }, 'At nodes[0].name'],
    ['a name twice', { nodes: [manual, manual], connections: {} }, 'Two nodes have this name'],
    ['a wrong connection', { nodes: [manual], connections: { Go: { main: [[3]] } } }, 'At connections.Go.main[0][0]'],
    ['several workflows', [reading('1'), reading('2')], 'holds 2 workflows'],
    ['too many nodes', chain(LIMITS.nodes + 1), `${LIMITS.nodes} nodes`],
    ['far too many nodes', chain(5000), `${LIMITS.nodes} nodes`],
  ])('refuses a file with %s, and creates nothing', async (_, document, message) => {
    const before = await suite.api.ok('GET', '/workflows');
    expect(await upload(document)).toMatchObject(
      refusal(422, 'DAMAGED_FILE', { message: expect.stringContaining(message) }),
    );
    expect(await suite.api.ok('GET', '/workflows')).toEqual(before);
  });
});
