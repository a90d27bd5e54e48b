import { base, code, conditions, lc, set, split, when, workflow } from './files';

/** Small workflows, each with the answer that it owes to `BODY`. */

export const BODY = {
  name: 'Ada "A"',
  tags: ['x', 'y'],
  none: [],
  orders: [
    { id: 1, total: 5, kind: 'Book' },
    { id: 2, total: 50, kind: 'toy' },
    { id: 3, total: 500, kind: 'book', note: null },
  ],
};

/** What the service that the cases call answers, as a status and a body. */
export function answerOf({ method, url, headers, text }): [number, unknown] {
  const { pathname, searchParams } = new URL(url, 'http://service');
  if (pathname === '/list') return [200, [{ n: 1 }, { n: 2 }]];
  if (pathname === '/orders/2') return [404, {}];
  const body = headers['content-type']?.includes('json')
    ? JSON.parse(text)
    : Object.fromEntries(new URLSearchParams(text));
  return [
    200,
    { method, path: pathname, query: Object.fromEntries(searchParams), tag: headers['x-tag'] ?? null, body },
  ];
}

/** What the model replies. */
export const replyTo = (messages) =>
  /as json/i.test(messages.at(-1).content) ? '{"ok":true}' : `Re: ${messages.at(-1).content}`;

const hook = (responseMode = 'lastNode') =>
  base('Hook', 'webhook', 2, { httpMethod: 'POST', responseMode, responseData: 'allEntries' });
const line = (...nodes) => workflow([hook(), ...nodes]);
const graph = (nodes, wires) => workflow([hook(), ...nodes], wires);
const orders = split('Orders', 'body.orders');
const id = (name, more = {}) => set(name, { id: ['number', '={{ $json.id }}'], ...more });
const isLarge = when('Large', [['={{ $json.total }}', 'number gt', 10]]);
const pairs = (fields) => ({ parameters: Object.entries(fields).map(([name, value]) => ({ name, value })) });
const combine = (combineBy) => base('Merge', 'merge', 3, { mode: 'combine', combineBy });
const ids = base('Ids', 'aggregate', 1, { fieldsToAggregate: { fieldToAggregate: [{ fieldToAggregate: 'id' }] } });

export function cases(service: string, modelUrl: string): [string, ReturnType<typeof workflow>, unknown][] {
  const call = (name, parameters, more = {}) =>
    base(name, 'httpRequest', 4.2, { ...parameters, url: `=${service}${parameters.url}` }, more);
  const model = lc('Model', 'lmChatOpenAi', 1.2, {
    model: { __rl: true, mode: 'id', value: 'a' },
    options: { baseURL: modelUrl },
  });
  return [
    [
      'Edit Fields converts types, nests names with dots, and joins texts as JavaScript does',
      line(
        set('Set', {
          text: '={{ $json.body.tags }} {{ $json.body.no }}{{ 0 }} {{ $json.body.orders[0] }}',
          json: '={{ $json.body.tags }}',
          'a.b': ['number', '={{ "5" }}'],
          yes: ['boolean', '={{ "false" }}'],
          list: ['array', '[1]'],
          gone: '={{ $json.body.no }}',
          plain: '{{ a }} ${credential.KEY}',
        }),
      ),
      [
        {
          text: 'x,y 0 [object Object]',
          json: '["x","y"]',
          a: { b: 5 },
          yes: false,
          list: [1],
          gone: null,
          plain: '{{ a }} ${credential.KEY}',
        },
      ],
    ],
    [
      'Edit Fields keeps the other fields, and a missing text stays missing',
      line(
        set('A', { 'a.b': '1', c: '2' }),
        set(
          'B',
          { 'a.d': '3', t: '={{ $json.text }}' },
          { includeOtherFields: true, include: 'except', excludeFields: 'c' },
        ),
      ),
      [{ a: { b: '1', d: '3' }, t: null }],
    ],
    [
      'Edit Fields takes JSON',
      line(
        base('Set', 'set', 3.4, {
          mode: 'raw',
          jsonOutput:
            '={"first": "is {{ $json.body.tags[0] }}", "tags": {{ JSON.stringify($json.body.tags) }}, "n": {{ 1 + 1 }} }',
        }),
      ),
      [{ first: 'is x', tags: ['x', 'y'], n: 2 }],
    ],
    [
      'a node runs for each item, and reads its own item of earlier nodes',
      line(
        orders,
        set('Data', { kind: '={{ $json.kind }}' }),
        set('Both', {
          v: "={{ $('Orders').item.json.id }}/{{ $('Orders').all().length }}/{{ [1].map(data => $json.kind + data) }}/{{ $node['Hook'].json.body.tags[1] }}",
        }),
      ),
      [{ v: '1/3/Book1/y' }, { v: '2/3/toy1/y' }, { v: '3/3/book1/y' }],
    ],
    [
      'the first and last item of a node are those of all its items',
      line(
        orders,
        id('Id'),
        set('Ends', { v: "={{ $json.id }} {{ $('Id').first().json.id }} {{ $input.last().json.id }}" }),
      ),
      [{ v: '1 1 3' }, { v: '2 1 3' }, { v: '3 1 3' }],
    ],
    [
      'Split Out names values that are no objects',
      line(split('Tags', 'body.tags')),
      [{ 'body.tags': 'x' }, { 'body.tags': 'y' }],
    ],
    [
      'Split Out keeps other fields',
      line(
        set('A', { tags: ['array', '={{ $json.body.tags }}'], k: 'v' }),
        split('Tags', 'tags', { include: 'allOtherFields' }),
      ),
      [
        { k: 'v', tags: 'x' },
        { k: 'v', tags: 'y' },
      ],
    ],
    [
      'Filter ignores case, and Aggregate takes what is left',
      line(
        orders,
        base('Books', 'filter', 2.2, {
          conditions: conditions([['={{ $json.kind }}', 'string equals', 'BOOK']], { caseSensitive: false }),
          options: { ignoreCase: true },
        }),
        ids,
      ),
      [{ id: [1, 3] }],
    ],
    [
      'If compares each type',
      graph(
        [
          when(
            'If',
            [
              ['={{ $json.body.tags }}', 'array contains', 'x'],
              ['={{ $json.body.none }}', 'array empty'],
              ['={{ $json.body.tags }}', 'array lengthGt', 1],
              ['={{ $json.body.no }}', 'string notExists'],
              ['={{ "7" }}', 'number equals', 7],
              ['={{ "false" }}', 'boolean false'],
              ['={{ $json.body }}', 'object notEmpty'],
              ['={{ $json.body.name }}', 'string startsWith', 'Ada'],
            ],
            { typeValidation: 'loose' },
          ),
          set('Yes', { v: 'yes' }),
          set('No', { v: 'no' }),
        ],
        'Hook > If > Yes, If:1 > No',
      ),
      [{ v: 'yes' }],
    ],
    [
      'Merge appends its inlets in their order',
      graph(
        [orders, isLarge, id('A', { size: 'large' }), id('B'), base('Merge', 'merge', 3)],
        'Hook > Orders > Large > A > Merge, Large:1 > B > Merge:1',
      ),
      [{ id: 2, size: 'large' }, { id: 3, size: 'large' }, { id: 1 }],
    ],
    [
      'Merge combines by position, and deeply',
      graph(
        [set('A', { 'a.x': '1', c: 'a' }), set('B', { 'a.y': '2', c: 'b' }), combine('combineByPosition')],
        'Hook > A > Merge, Hook > B > Merge:1',
      ),
      [{ a: { x: '1', y: '2' }, c: 'b' }],
    ],
    [
      'Merge by position counts only the items that came',
      graph(
        [
          orders,
          isLarge,
          id('A'),
          split('Tags', 'body.tags', { options: { destinationFieldName: 'tag' } }),
          combine('combineByPosition'),
        ],
        'Hook > Orders > Large > A > Merge, Hook > Tags > Merge:1',
      ),
      [
        { id: 2, tag: 'x' },
        { id: 3, tag: 'y' },
      ],
    ],
    [
      'Merge makes every pair',
      graph(
        [orders, id('A'), set('B', { k: 'v' }), combine('combineAll')],
        'Hook > Orders > A > Merge, Hook > B > Merge:1',
      ),
      [
        { id: 1, k: 'v' },
        { id: 2, k: 'v' },
        { id: 3, k: 'v' },
      ],
    ],
    [
      'Switch takes the first rule that holds, and its branches meet again',
      graph(
        [
          base('Switch', 'switch', 3.2, {
            rules: {
              values: ['no', 'Ada', 'A'].map((text) => ({
                conditions: conditions([['={{ $json.body.name }}', 'string contains', text]]),
              })),
            },
            options: { fallbackOutput: 'extra' },
          }),
          ...['A', 'B', 'C'].map((name) => set(name, { v: name })),
          set('End', { took: '={{ $json.v }}' }),
        ],
        'Hook > Switch > A > End, Switch:1 > B > End, Switch:2 > C > End, Switch:3 > End',
      ),
      [{ took: 'B' }],
    ],
    [
      'Loop Over Items runs its body for each batch, and hands on what came back',
      graph(
        [
          orders,
          base('Loop', 'splitInBatches', 3, { batchSize: 2 }),
          base('Wait', 'wait', 1.1, { amount: 0 }),
          ids,
          base('Done', 'noOp', 1),
        ],
        'Hook > Orders > Loop > Done, Loop:1 > Wait > Ids > Loop',
      ),
      [{ id: [1, 2] }, { id: [3] }],
    ],
    [
      'the branches in a loop each lead back to it',
      graph(
        [
          orders,
          base('Loop', 'splitInBatches', 3),
          isLarge,
          id('A', { of: "={{ $('Loop').item.json.kind }}" }),
          id('B'),
          base('Done', 'noOp', 1),
        ],
        'Hook > Orders > Loop > Done, Loop:1 > Large > A > Loop, Large:1 > B > Loop',
      ),
      [{ id: 1 }, { id: 2, of: 'toy' }, { id: 3, of: 'book' }],
    ],
    [
      'Limit, Execute Once and a node that is switched off',
      line(
        orders,
        base('Limit', 'limit', 1, { maxItems: 2, keep: 'lastItems' }),
        set('Off', { id: '9' }, {}, { disabled: true }),
        set('Once', { id: '={{ $json.id }}' }, {}, { executeOnce: true }),
      ),
      [{ id: '2' }],
    ],
    [
      'Always Output Data makes an item of none',
      line(
        { ...split('None', 'body.none'), alwaysOutputData: true },
        base('All', 'aggregate', 1, { aggregate: 'aggregateAllItemData' }),
      ),
      [{ data: [{}] }],
    ],
    [
      'Code runs once for all items, or once for each',
      line(
        orders,
        code(
          'All',
          "const items = $input.all();\nreturn items.filter((item) => item.json.total > 10).map(({ json }) => ({ json: { id: json.id, of: $('Hook').first().json.body.tags[0] } }));",
        ),
        code(
          'Each',
          "return { json: { twice: $json.id * 2, of: $input.item.json.of.replace(/x/, 'z') } };",
          'runOnceForEachItem',
        ),
      ),
      [
        { twice: 4, of: 'z' },
        { twice: 6, of: 'z' },
      ],
    ],
    [
      'HTTP Request makes an item of each member of a list, and sends parameters',
      line(
        call('List', { url: '/list' }),
        call('Send', {
          url: '/to/{{ $json.n }}',
          method: 'POST',
          sendQuery: true,
          queryParameters: pairs({ q: "={{ $('Hook').item.json.body.name }} & co" }),
          sendHeaders: true,
          headerParameters: pairs({ 'X-Tag': '=t{{ $json.n }}' }),
          sendBody: true,
          bodyParameters: pairs({ n: '={{ $json.n }}', s: '1' }),
        }),
      ),
      [1, 2].map((n) => ({
        method: 'POST',
        path: `/to/${n}`,
        query: { q: 'Ada "A" & co' },
        tag: `t${n}`,
        body: { n, s: '1' },
      })),
    ],
    [
      'HTTP Request sends JSON that is written out, or an expression gives, and forms',
      line(
        call('A', {
          url: '/a',
          method: 'POST',
          sendBody: true,
          specifyBody: 'json',
          jsonBody: '={"name": {{ JSON.stringify($json.body.name) }}, "tag": "{{ $json.body.tags[0] }}!"}',
        }),
        call('B', { url: '/b', method: 'POST', sendBody: true, specifyBody: 'json', jsonBody: '={{ $json.body }}' }),
        call('C', {
          url: '/c?q={{ encodeURIComponent($json.body.name) }}',
          method: 'PUT',
          sendBody: true,
          contentType: 'form-urlencoded',
          bodyParameters: pairs({ v: '={{ $json.body.tag }}&' }),
        }),
      ),
      [{ method: 'PUT', path: '/c', query: { q: 'Ada "A"' }, tag: null, body: { v: 'x!&' } }],
    ],
    [
      'an item that fails leaves by the error outlet',
      graph(
        [
          orders,
          call('Get', { url: '/orders/{{ $json.id }}' }, { onError: 'continueErrorOutput' }),
          set('Good', { v: '={{ $json.path }}' }),
          id('Bad'),
          base('Merge', 'merge', 3),
        ],
        'Hook > Orders > Get > Good > Merge, Get:1 > Bad > Merge:1',
      ),
      [{ v: '/orders/1' }, { v: '/orders/3' }, { id: 2 }],
    ],
    [
      'an item that fails goes on with its error',
      line(
        orders,
        call('Get', { url: '/orders/{{ $json.id }}' }, { onError: 'continueRegularOutput' }),
        set('Seen', { failed: ['boolean', '={{ Boolean($json.error) }}'] }),
      ),
      [{ failed: false }, { failed: true }, { failed: false }],
    ],
    [
      'Respond answers for the first item',
      workflow([
        hook('responseNode'),
        orders,
        id('Id'),
        base('Respond', 'respondToWebhook', 1.1, {
          respondWith: 'json',
          responseBody: '={"kind": "{{ $(\'Orders\').item.json.kind }}"}',
        }),
      ]),
      { kind: 'Book' },
    ],
    [
      'a chain asks its model for each item',
      graph(
        [
          split('Tags', 'body.tags'),
          lc('Chain', 'chainLlm', 1.5, { promptType: 'define', text: '=Tag {{ $json["body.tags"] }}' }),
          model,
        ],
        'Hook > Tags > Chain, Model ai_languageModel Chain',
      ),
      [{ text: 'Re: Tag x' }, { text: 'Re: Tag y' }],
    ],
    [
      'an agent gives its reply as output',
      graph(
        [lc('Agent', 'agent', 1.7, { promptType: 'define', text: '={{ $json.body.name }}' }), model],
        'Hook > Agent, Model ai_languageModel Agent',
      ),
      [{ output: 'Re: Ada "A"' }],
    ],
    [
      "OpenAI's message can be JSON",
      line(
        lc('Ask', 'openAi', 1.8, {
          modelId: { __rl: true, mode: 'id', value: 'a' },
          messages: { values: [{ content: 'Say it as JSON' }] },
          jsonOutput: true,
        }),
        set('Read', { ok: ['boolean', '={{ $json.message.content.ok }}'], role: '={{ $json.message.role }}' }),
      ),
      [{ ok: true, role: 'assistant' }],
    ],
  ];
}
