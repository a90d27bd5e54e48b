// Sound files of each format, which between them reach every translator.
import { parse } from 'yaml';
import { answer, app, at, chatflow, end, llm, MODEL, script, start, template } from '../../support/dify';
import { cases } from '../n8n/cases';
import { base, lc, manual, workflow } from '../n8n/files';

const ADDRESS = 'https://service.test';
const pairs = [{ key: 'X-Key', value: '${api_token}' }];
const query = { query_variable_selector: at('sys.query') };
const constant = (value) => ({ type: 'constant', value });

export const ANYTHING_LLM = [
  {
    name: 'Report',
    active: true,
    steps: [
      {
        type: 'start',
        config: { variables: [{ name: 'topic', value: 'mills' }, { name: 'api_token', value: 't-0123456789' }, {}] },
      },
      { type: 'apiCall', config: { url: `${ADDRESS}?q=\${topic}`, headers: pairs, responseVariable: 'found' } },
      { type: 'webScraping', config: { url: "${found.a[0]['c-d']}", captureAs: 'querySelector', querySelector: 'p' } },
      { type: 'llmInstruction', config: { instruction: 'Über {{topic}}', resultVariable: 'said' } },
      { type: 'apiCall', config: { url: ADDRESS, method: 'PUT', bodyType: 'form', formData: pairs } },
      {
        type: 'apiCall',
        config: { url: ADDRESS, method: 'POST', bodyType: 'json', body: '{"a": "${said}"}', directOutput: true },
      },
    ],
  },
];

const JINJA = '{% set a = n * 2 %}{% for w in all %}{{ loop.index ~ w | trim }}{% else %}{{ a or "x" }}{% endfor %}';
const condition = { variable_selector: at('s.word'), comparison_operator: 'contains', value: '{{#s.n#}}' };

export const DIFY = [
  app(
    {
      s: start({ word: 'text-input', n: 'number', paper: 'file' }),
      list: script('function main({ n }) { return { all: ["é"] }; }', { n: 's.n' }, { all: 'array[string]' }),
      which: { type: 'if-else', cases: [{ case_id: 'true', logical_operator: 'and', conditions: [condition] }] },
      text: template(JINJA, { n: 's.n', all: 'list.all' }),
      read: { type: 'document-extractor', variable_selector: at('s.paper') },
      one: { type: 'variable-aggregator', output_type: 'string', variables: [at('text.output'), at('read.text')] },
      each: {
        type: 'iteration',
        iterator_selector: at('list.all'),
        output_selector: at('call.body'),
        start_node_id: 'first',
      },
      first: { type: 'iteration-start', iteration_id: 'each' },
      call: {
        type: 'http-request',
        iteration_id: 'each',
        method: 'post',
        url: '{{#env.BASE#}}/{{#each.item#}}',
        params: 'q:{{#s.word#}}',
        headers: 'Accept:text/html',
        authorization: { type: 'api-key', config: { type: 'bearer', api_key: '{{#env.KEY#}}' } },
        body: { type: 'json', data: [{ type: 'text', value: '{"a": {{#one.output#}}}' }] },
        retry_config: { retry_enabled: true, max_retries: 2 },
        error_strategy: 'default-value',
        default_value: [{ key: 'body', type: 'string', value: 'none' }],
      },
      e: end({ all: 'each.output' }),
    },
    's>list list>which which:true>text which:false>read text>one read>one one>each first>call each>e',
    {
      environment_variables: [
        { name: 'BASE', value_type: 'string', value: ADDRESS },
        { name: 'KEY', value_type: 'secret', value: 'opens-the-mill' },
      ],
    },
  ),
  chatflow(
    {
      s: start(),
      kind: { type: 'question-classifier', model: MODEL, ...query, classes: [{ id: '1', name: 'Orders' }] },
      find: { type: 'knowledge-retrieval', ...query, dataset_ids: ['d'] },
      pull: {
        type: 'parameter-extractor',
        model: MODEL,
        query: at('sys.query'),
        parameters: [{ name: 'n', type: 'number' }],
      },
      ask: llm([['system', '{{#context#}} {{#pull.n#}}']], {
        context: { enabled: true, variable_selector: at('find.result') },
        memory: { window: { enabled: true, size: 2 } },
        error_strategy: 'fail-branch',
      }),
      help: {
        type: 'agent',
        agent_strategy_provider_name: 'langgenius/agent/agent',
        agent_strategy_name: 'function_calling',
        agent_parameters: { model: constant({ provider: 'openai', model: 'o3' }), query: constant('Hi') },
      },
      keep: {
        type: 'assigner',
        version: '2',
        items: [
          {
            variable_selector: at('conversation.said'),
            operation: 'append',
            input_type: 'variable',
            value: at('ask.text'),
          },
        ],
      },
      say: answer('{{#conversation.said#}} {{#help.text#}}'),
    },
    's>kind kind:1>find find>pull pull>ask ask:fail-branch>help ask>keep keep>say help>say',
    { conversation_variables: [{ name: 'said', value_type: 'array[string]', value: [] }] },
  ),
  JSON.stringify({
    app: { mode: 'chat', name: 'Plain' },
    model_config: {
      model: MODEL,
      pre_prompt: 'Be {{mood}}',
      user_input_form: [{ 'text-input': { variable: 'mood' } }],
    },
  }),
].map((text) => parse(text));

const SAID = { messages: { values: [{ role: 'system', content: 'Be brief' }, { content: '={{ $json.a }}' }] } };
const model = lc('Model', 'lmChatOpenAi', 1, { model: 'gpt-4o', options: { temperature: 0 } });

export const N8N = [
  ...cases(ADDRESS, ADDRESS).map(([, document]) => document),
  workflow(
    [
      lc('Chat', 'chatTrigger', 1.1),
      lc('Agent', 'agent', 2, { hasOutputParser: true }),
      model,
      lc('Memory', 'memoryBufferWindow', 1.3),
      lc('Parser', 'outputParserStructured', 1.3, { jsonSchemaExample: '{"a": [{"b": 1}]}' }),
      base('Weather', 'httpRequestTool', 4.2, { url: `=${ADDRESS}?city={{ $fromAI('city', 'A city') }}` }),
      lc('Old', 'toolHttpRequest', 1.1, {
        url: `${ADDRESS}/{id}`,
        sendQuery: true,
        parametersQuery: { values: [{ name: 'q' }] },
      }),
      lc('Shout', 'toolCode', 1.1, { name: 'shout', jsCode: 'return query;' }),
    ],
    'Chat > Agent, Model ai_languageModel Agent, Memory ai_memory Agent, Parser ai_outputParser Agent, Weather ai_tool Agent, Old ai_tool Agent, Shout ai_tool Agent',
  ),
  workflow([
    base('Tick', 'scheduleTrigger', 1.2, { rule: { interval: [{ field: 'hours', hoursInterval: 2 }] } }),
    base('Sheet', 'googleSheets', 4.5, {
      documentId: { __rl: true, value: 'book' },
      sheetName: { __rl: true, mode: 'name', value: 'Leads' },
    }),
    lc('Ask', 'openAi', 1.8, { modelId: 'gpt-4o', ...SAID }),
    base('Pause', 'wait', 1.1, { amount: 1, unit: 'seconds' }),
    base('Mail', 'emailSend', 2.1, {
      toEmail: 'a@example.com',
      emailFormat: 'text',
      text: '={{ $json.message.content }}',
    }),
    base('Post', 'slack', 2.3, { select: 'channel', channelId: 'C1', text: 'Done' }),
  ]),
  workflow(
    [
      base('Form', 'formTrigger', 2.2, { formTitle: 'Ask', formFields: { values: [{ fieldLabel: 'Why' }] } }),
      lc('Kind', 'textClassifier', 1, {
        inputText: '={{ $json.Why }}',
        categories: { categories: [{ category: 'a' }] },
      }),
      lc('Pull', 'informationExtractor', 1, { text: 'x', attributes: { attributes: [{ name: 'n', type: 'number' }] } }),
      model,
    ],
    'Form > Kind > Pull, Model ai_languageModel Kind, Model ai_languageModel Pull',
  ),
  workflow(
    [manual, base('Call', 'executeWorkflow', 1, { workflowId: 'w' }), base('Note', 'stickyNote', 1, { content: 'Hi' })],
    'Go > Call',
  ),
];
