import { expect, it } from 'vitest';
import { callsOnce } from '../../support/agent';
import { describeOnSqlite } from '../../support/database';
import { fakeCompletions } from '../../support/fake-completions';
import { fakeSheets } from '../../support/fake-sheets';
import { fakeSlack } from '../../support/fake-slack';
import { sendJson, serve } from '../../support/loopback';
import { base, code, lc, manual, set, when, workflow } from './files';
import { useImports } from './imports';

const model = lc('Model', 'lmChatOpenAi', 1, { model: 'gpt-4o' });
const chat = lc('Chat', 'chatTrigger', 1.1);
const using = (fake) => (type) => (type === 'ai-model' ? fake.config : undefined);
const configOf = ({ file }, type) => file.nodes.find((node) => node.type === type).config;

describeOnSqlite("n8n's types of node", (fresh) => {
  const { suite, bring } = useImports(fresh);

  it('gives an agent its memory, and tools that ask the model for their arguments', async () => {
    const service = await serve(({ url }, response) => sendJson(response, { url }));
    const fake = await callsOnce(
      ['Weather', { city: 'São Paulo' }],
      ['Old', { id: '7', q: 'a b' }],
      ['shout', { input: 'hi' }],
    );
    const nodes = [
      chat,
      lc('Agent', 'agent', 2),
      model,
      lc('Memory', 'memoryBufferWindow', 1.3),
      base('Weather', 'httpRequestTool', 4.2, {
        url: `=${service.url}/w?city={{ $fromAI('city', 'A city') }}&by={{ $json.sessionId }}`,
      }),
      lc('Old', 'toolHttpRequest', 1.1, {
        url: `${service.url}/o/{id}`,
        sendQuery: true,
        parametersQuery: { values: [{ name: 'q' }] },
      }),
      lc('Shout', 'toolCode', 1.1, { name: 'shout', jsCode: 'return query.toUpperCase();' }),
    ];
    const wires =
      'Chat > Agent, Model ai_languageModel Agent, Memory ai_memory Agent, Weather ai_tool Agent, Old ai_tool Agent, Shout ai_tool Agent';
    const { run, report } = await bring(workflow(nodes, wires), using(fake));
    expect(report.unsupported).toEqual([]);
    expect((await run({ message: 'One', sessionId: 's' })).output.reply).toBe('GOT:HI');
    expect(service.calls.map(({ url }) => url)).toEqual(['/w?city=S%C3%A3o%20Paulo&by=s', '/o/7?q=a%20b']);
    await run({ message: 'Two', sessionId: 's' });
    expect(fake.requests.at(-1).messages.filter(({ role }) => role === 'user')).toMatchObject([
      { content: 'One' },
      { content: 'Two' },
    ]);
  });

  it('parses a reply by an example, extracts, classifies, and answers the chat with the last item', async () => {
    const replies = ['```json\n{"city": "Oslo"}\n```', '{"country": "Norway"}', 'north'];
    const fake = await fakeCompletions(() => ({ say: replies.shift() }));
    const nodes = [
      chat,
      lc('Chain', 'chainLlm', 1.5, { hasOutputParser: true }),
      lc('Parser', 'outputParserStructured', 1.2, { jsonSchemaExample: '{"city": "Paris"}' }),
      lc('Extract', 'informationExtractor', 1, {
        text: '={{ $json.output.city }}',
        attributes: { attributes: [{ name: 'country', required: true }] },
      }),
      lc('Sort', 'textClassifier', 1, {
        inputText: '={{ $json.output.country }}',
        categories: { categories: [{ category: 'south' }, { category: 'north' }] },
      }),
      set('Say', { output: "={{ $('Chain').item.json.output.city }} is in {{ $json.output.country }}" }),
      model,
    ];
    const models = ['Chain', 'Extract', 'Sort'].map((name) => `Model ai_languageModel ${name}`);
    const { run } = await bring(
      workflow(nodes, `Chat > Chain > Extract > Sort, Sort:1 > Say, Parser ai_outputParser Chain, ${models}`),
      using(fake),
    );
    expect((await run({ message: 'Where?' })).output).toEqual({ text: 'Oslo is in Norway' });
    expect(fake.requests[0].messages[0].content).toContain('"city":{"type":"string"}');
  });

  it('reads the rows of a sheet that match, and updates them in one request', async () => {
    const book = {
      Leads: [
        ['Name', 'State'],
        ['a', 'new'],
        ['b', 'done'],
        ['c', 'new'],
      ],
    };
    const google = await fakeSheets(book);
    await suite.api.ok('PUT', '/credentials/GOOGLE', google.credential);
    const place = {
      documentId: { __rl: true, mode: 'id', value: 'book' },
      sheetName: { __rl: true, mode: 'name', value: 'Leads' },
    };
    const columns = {
      value: { Name: '={{ $json.Name }}', State: '=seen {{ $json.Name }}' },
      matchingColumns: ['Name'],
    };
    const { run } = await bring(
      workflow([
        manual,
        base('Read', 'googleSheets', 4.5, {
          ...place,
          filtersUI: { values: [{ lookupColumn: 'State', lookupValue: 'new' }] },
        }),
        base('Write', 'googleSheets', 4.5, { ...place, operation: 'update', columns }),
      ]),
      (type) => (type === 'google-sheets' ? { credential: 'GOOGLE', baseUrl: google.url } : undefined),
    );
    expect((await run()).status).toBe('succeeded');
    expect(book.Leads.map(([, state]) => state)).toEqual(['State', 'seen a', 'done', 'seen c']);
    expect(google.calls.filter(({ method }) => method === 'POST')).toHaveLength(1);
  });

  it('posts to Slack for each item', async () => {
    const slack = await fakeSlack();
    await suite.api.ok('PUT', '/credentials/SLACK', slack.credential);
    const post = base('Post', 'slack', 2.2, {
      select: 'channel',
      channelId: { __rl: true, mode: 'id', value: 'C1' },
      text: '=No. {{ $json.n }}',
    });
    const { run } = await bring(workflow([manual, code('Two', 'return [{ n: 1 }, { n: 2 }];'), post]), (type) =>
      type === 'slack' ? { credential: 'SLACK', baseUrl: slack.url } : undefined,
    );
    expect((await run()).output).toMatchObject([{ ok: true }, { ok: true }]);
    expect(slack.messages.map(({ text }) => text)).toEqual(['No. 1', 'No. 2']);
  });

  it('calls another workflow, as a node and as a tool', async () => {
    const trigger = base('Called', 'executeWorkflowTrigger', 1.1, { workflowInputs: { values: [{ name: 'n' }] } });
    const id = await (
      await bring(workflow([trigger, set('Twice', { n: ['number', '={{ $json.n * 2 }}'] })]))
    ).publish();
    const fake = await callsOnce(['Double', { n: 4 }]);
    const given = (n) => ({ workflowId: { __rl: true, value: 'abc' }, workflowInputs: { value: { n } } });
    const nodes = [
      manual,
      base('Call', 'executeWorkflow', 1.2, given('={{ 2 }}')),
      lc('Agent', 'agent', 2, { promptType: 'define', text: '={{ $json.n }}' }),
      lc('Double', 'toolWorkflow', 2.2, given("={{ $fromAI('n', '', 'number') }}")),
      model,
    ];
    const { run } = await bring(
      workflow(nodes, 'Go > Call > Agent, Model ai_languageModel Agent, Double ai_tool Agent'),
      (type) => (type === 'call-workflow' ? { workflow: id } : using(fake)(type)),
    );
    expect((await run()).output).toEqual([{ output: 'GOT:{"n":8}' }]);
    expect(fake.requests[0].messages.at(-1).content).toBe('4');
  });

  it('fails with the message of Stop and Error, and runs nothing that has no items', async () => {
    const stop = base('Stop', 'stopAndError', 1, { errorMessage: '=No {{ $json.what }}' });
    const failed = await (await bring(workflow([manual, set('Why', { what: 'stock' }), stop]))).run();
    expect(failed.error.message).toContain('No stock');
    const gather = base('All', 'aggregate', 1, { aggregate: 'aggregateAllItemData' });
    expect((await (await bring(workflow([manual, code('None', 'return [];'), gather, stop]))).run()).status).toBe(
      'succeeded',
    );
  });

  const hook = base('Hook', 'webhook', 2, { httpMethod: 'POST', responseMode: 'lastNode' });
  const done = (more?) => set('Done', { ok: 'yes' }, {}, more);
  const other = (more?) => set('Other', { ok: 'no' }, {}, more);

  it.each([
    ['the node after it is switched off', workflow([hook, done(), other({ disabled: true })])],
    [
      'only its error outlet has a wire',
      workflow([hook, done({ onError: 'continueErrorOutput' }), other()], 'Hook > Done, Done:1 > Other'),
    ],
    [
      'only the branch that is not taken has a wire',
      workflow([hook, done(), when('If', [['a', 'string equals', 'a']]), other()], 'Hook > Done > If, If:1 > Other'),
    ],
  ])('answers with the last node that ran when %s', async (_, document) => {
    expect(await (await bring(document)).post({})).toEqual({ ok: 'yes' });
  });

  it('runs a node once for each wire that brings items', async () => {
    const service = await serve((_, response) => sendJson(response, {}));
    const count = code('Count', 'return { n: $input.all().length };');
    const nodes = [
      manual,
      set('One', {}),
      code('Two', 'return [{}, {}];'),
      count,
      base('Tell', 'httpRequest', 4.2, { url: `=${service.url}/{{ $json.n }}` }),
    ];
    await (await bring(workflow(nodes, 'Go > One > Count > Tell, Go > Two > Count'))).run();
    expect(service.calls.map(({ url }) => url).sort()).toEqual(['/1', '/2']);
  });

  it.each([
    [{ field: 'minutes', minutesInterval: 15 }, { cron: '*/15 * * * *' }],
    [
      { field: 'hours', hoursInterval: 5 },
      { by: 'interval', every: 5, unit: 'hours' },
    ],
    [{ triggerAtHour: 7 }, { cron: '0 7 * * *', timeZone: 'Europe/Oslo' }],
    [{ field: 'weeks', triggerAtDay: [1, 5], triggerAtMinute: 30 }, { cron: '30 0 * * 1,5' }],
    [{ field: 'cronExpression', expression: '0 5 4 * * *' }, { cron: '5 4 * * *' }],
  ])('schedules %j', async (rule, config) => {
    const trigger = base('When', 'scheduleTrigger', 1.2, { rule: { interval: [rule] } });
    const imported = await bring({ ...workflow([trigger]), settings: { timezone: 'Europe/Oslo' } });
    expect(configOf(imported, 'schedule')).toMatchObject(config);
  });

  it('sends what a form got by mail, under the labels of its fields', async () => {
    const form = base('Form', 'formTrigger', 2.2, {
      formTitle: 'Ask',
      formFields: { values: [{ fieldLabel: 'Your mail', fieldType: 'email' }] },
    });
    const mail = base('Mail', 'emailSend', 2.1, {
      toEmail: "={{ $json['Your mail'] }}",
      subject: 'Hi',
      emailFormat: 'text',
      text: 'Thanks',
    });
    const imported = await bring(workflow([form, mail]));
    expect(configOf(imported, 'form').fields).toEqual([
      { name: 'your_mail', label: 'Your mail', type: 'email', optional: true },
    ]);
    expect(configOf(imported, 'send-email')).toEqual({
      credential: 'N8N_EMAILSEND',
      to: "{{ String(form.your_mail ?? '') }}",
      subject: 'Hi',
      text: 'Thanks',
    });
  });

  it("makes a vector store that an agent searches one of its stores, and reaches Gemini by OpenAI's protocol", async () => {
    const nodes = [
      chat,
      lc('Agent', 'agent', 2),
      lc('Model', 'lmChatGoogleGemini', 1, {
        modelName: 'models/gemini-2.0-flash',
        options: { temperature: 0, topK: 3 },
      }),
      lc('Store', 'vectorStoreQdrant', 1, {
        mode: 'retrieve-as-tool',
        qdrantCollection: { __rl: true, value: 'Manuals' },
      }),
    ];
    const imported = await bring(workflow(nodes, 'Chat > Agent, Model ai_languageModel Agent, Store ai_tool Agent'));
    expect(configOf(imported, 'ai-agent').knowledge).toEqual(['n8n_manuals']);
    expect(configOf(imported, 'ai-model')).toMatchObject({
      provider: 'generic-url',
      model: 'gemini-2.0-flash',
      temperature: 0,
    });
    expect(JSON.stringify(imported.report.remarks)).toMatch(/options topK.*the store n8n_manuals/);
  });
});
