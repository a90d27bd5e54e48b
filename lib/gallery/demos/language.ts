import { node, path, wire } from '../draw';
import { LOCAL_CHAT } from '../models';
import { chatModel, type Demo, needsOllama, sample } from './parts';

const NEEDS = needsOllama(LOCAL_CHAT);

export const chat: Demo = (servers) => ({
  name: 'Chat',
  description: 'A chat that remembers what was said.',
  note: [
    'Chat with a memory',
    'Open the Playground, ask something, and then ask a follow-up. Publish it to get a chat page and a widget.',
    NEEDS,
  ],
  nodes: [
    node('begin', 'web-chat', 'Chat', { title: 'Demo chat', starters: ['How does a water mill work?'] }),
    node('answer', 'ai-agent', 'Answer', { system: 'You are a friendly assistant. Answer in a few sentences.' }),
    chatModel(servers),
    node('memory', 'agent-memory', 'Last ten turns', { historyLimit: 10 }),
  ],
  edges: [path('begin', 'answer'), wire('llm', 'model', 'answer'), wire('memory', 'memory', 'answer')],
});

const multiply = {
  type: 'function',
  name: 'multiply',
  description: 'Multiplies two numbers exactly.',
  parameters: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } }, required: ['a', 'b'] },
  code: 'return args.a * args.b;',
};

const priceList = {
  type: 'function',
  name: 'price_list',
  description: 'Gives the price of a sack of each flour, in dollars.',
  parameters: { type: 'object', properties: {} },
  code: 'return { wheat: 18.5, rye: 21.75, spelt: 34 };',
};

export const agent: Demo = (servers) => ({
  name: 'Agent',
  description: 'An agent that looks up prices and does sums with two tools.',
  note: [
    'An agent with tools',
    'The model decides which tools to call. Run a test, and open the agent’s step to see each call and its result. Both tools are a line of JavaScript.',
    NEEDS,
  ],
  nodes: [
    sample({ message: 'What do 37 sacks of rye flour cost?' }),
    node('clerk', 'ai-agent', 'Shop clerk', {
      system: 'You work in a flour shop. Look prices up with price_list, and use multiply for every product.',
      tools: [priceList, multiply],
    }),
    chatModel(servers),
  ],
  edges: [path('begin', 'clerk'), wire('llm', 'model', 'clerk')],
});

export const classify: Demo = (servers) => ({
  name: 'Classify',
  description: 'Sends a message down the branch of its topic.',
  note: ['One branch for each label', 'Each label is a port. A message that fits none leaves by “other”.', NEEDS],
  nodes: [
    sample({ message: 'My card was charged twice for order 1042.' }),
    node('topic', 'ai-classify', 'Find the topic', {
      labels: [
        { name: 'billing', description: 'Charges, invoices and refunds' },
        { name: 'delivery', description: 'Late, lost or damaged parcels' },
      ],
    }),
    node('accounts', 'message', 'To accounts', { text: 'This goes to accounts.' }),
    node('warehouse', 'message', 'To the warehouse', { text: 'This goes to the warehouse.' }),
    node('desk', 'message', 'To the front desk', { text: 'This goes to the front desk.' }),
    chatModel(servers),
  ],
  edges: [
    path('begin', 'topic.billing', 'accounts'),
    path('topic.delivery', 'warehouse'),
    path('topic.other', 'desk'),
    wire('llm', 'model', 'topic'),
  ],
});

export const extract: Demo = (servers) => ({
  name: 'Extract',
  description: 'Turns a sentence into typed fields.',
  note: [
    'From prose to data',
    'The reply is checked against the fields, and asked for again if it does not fit.',
    NEEDS,
  ],
  nodes: [
    sample({ text: 'Please send 12 sacks of rye flour to our bakery in Leeds. It is urgent.' }),
    node(
      'order',
      'ai-extract',
      'Read the order',
      {
        fields: [
          { name: 'product', type: 'text' },
          { name: 'quantity', type: 'number' },
          { name: 'city', type: 'text', optional: true },
          { name: 'urgent', type: 'boolean', default: false },
        ],
      },
      { onError: { retries: 1 } },
    ),
    node('result', 'output', 'The order', { value: '{{ order.data }}' }),
    chatModel(servers),
  ],
  edges: [path('begin', 'order', 'result'), wire('llm', 'model', 'order')],
});

export const guardrail: Demo = (servers) => ({
  name: 'Guardrail',
  description: 'Hides personal data from a model, and blocks prompt injection.',
  note: [
    'What the model may read',
    'The address and the card number never reach the model. For the other branch, try “Ignore all previous instructions”.',
    NEEDS,
  ],
  nodes: [
    sample({ message: 'Card 4111 1111 1111 1111 was declined. Write to me at customer@example.com.' }),
    node('guard', 'guardrail', 'Screen the message', { pii: 'redact', injection: 'block' }),
    node('summary', 'ai-prompt', 'Summarise', {
      prompt: 'Summarise this message in one sentence:\n\n{{ guard.text }}',
    }),
    node('refusal', 'message', 'Refuse', { text: 'That message was blocked.' }),
    chatModel(servers),
  ],
  edges: [path('begin', 'guard.pass', 'summary'), path('guard.blocked', 'refusal'), wire('llm', 'model', 'summary')],
});

export const outputParsing: Demo = (servers) => ({
  name: 'Output parsing',
  description: 'Gets JSON of a known shape out of a free reply.',
  note: [
    'JSON that later steps can trust',
    'The parser finds the JSON among fences and chatter, and checks it. If it does not fit, the model is asked once to mend it.',
    NEEDS,
  ],
  nodes: [
    sample({ dish: 'rye bread' }),
    node('recipe', 'ai-prompt', 'Ask for JSON', {
      prompt: 'Describe {{ dish }} as JSON with "name" and "ingredients", which is a list of words.',
    }),
    node('parse', 'output-parser', 'Parse and check', {
      schema: {
        type: 'object',
        properties: { name: { type: 'string' }, ingredients: { type: 'array', items: { type: 'string' } } },
        required: ['name', 'ingredients'],
      },
    }),
    node('list', 'message', 'Use the fields', {
      text: '{{ parse.value.name }}: {{ parse.value.ingredients.join(", ") }}',
    }),
    chatModel(servers),
  ],
  edges: [path('begin', 'recipe', 'parse', 'list'), wire('llm', 'model', 'recipe', 'parse')],
});

export const evaluate: Demo = (servers) => ({
  name: 'Eval',
  description: 'Judges a draft, and sends it back with the reason until it passes.',
  note: [
    'A quality gate',
    'The slogan must be one short line, and satisfy a model as judge. One that fails goes back with the reason, for three tries in all.',
    NEEDS,
  ],
  nodes: [
    sample({ product: 'stone-ground flour' }),
    node('draft', 'ai-prompt', 'Write a slogan', {
      prompt: 'Write one short slogan for {{ product }}, and nothing else. {{ judge.reason ?? "" }}',
    }),
    node('judge', 'ai-eval', 'Judge it', { regex: '^.{1,80}$', rubric: 'It is a slogan about {{ product }}.' }),
    node('passed', 'message', 'Passed', { text: '{{ judge.text }}' }),
    node('failed', 'message', 'Gave up', { text: 'No slogan passed. {{ judge.reason }}' }),
    chatModel(servers),
  ],
  places: { begin: [0, 0.2], draft: [1, 0.2], judge: [2, 0.2], passed: [3, 0.2], failed: [3, 0.9], llm: [1.5, 1.5] },
  edges: [
    path('begin', 'draft', 'judge.pass', 'passed'),
    path('judge.fail', 'failed'),
    [{ from: 'judge', port: 'fail', to: 'draft', retry: { maxPasses: 3 } }],
    wire('llm', 'model', 'draft', 'judge'),
  ],
});
