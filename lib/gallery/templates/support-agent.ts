import { HTTP_CREDENTIALS } from '@/lib/graph/credentials/types';
import { node, path, wire } from '../draw';
import { defineTemplate } from './template';

const ROLE =
  'You are the support agent on a shop’s website. Search the help pages before you answer a question, and name your source. If they do not say, say so.';

const order = { type: 'string', description: 'The order number' };

function shopTools(shop: string | undefined, credential: string | undefined) {
  const url = (rest: string) => shop && `${shop}/customers/{{ $json.customer }}/orders/{{ $json.order }}${rest}`;
  // The signed identity names the customer, so nothing that a visitor or the model writes can name another.
  const shared = { type: 'node', nodeType: 'http', fixed: { customer: '{{ begin.user_context.sub }}' } };
  return [
    {
      ...shared,
      name: 'look_up_order',
      description: 'Gives one of this customer’s orders.',
      parameters: { type: 'object', properties: { order }, required: ['order'] },
      config: { url: url(''), credential },
    },
    {
      ...shared,
      name: 'refund_order',
      description: 'Refunds one of this customer’s orders, in whole or in part, once staff have approved.',
      parameters: {
        type: 'object',
        properties: { order, amount: { type: 'number', exclusiveMinimum: 0 }, reason: { type: 'string' } },
        required: ['order', 'amount', 'reason'],
      },
      config: {
        method: 'POST',
        url: url('/refunds'),
        credential,
        body: { amount: '{{ $json.amount }}', reason: '{{ $json.reason }}' },
      },
    },
  ];
}

export const supportAgent = defineTemplate({
  id: 'support-agent',
  title: 'Website support agent',
  summary:
    'Answers from your help pages with citations, looks up a customer’s own orders, and refunds once staff approve.',
  needs: {
    shop: {
      kind: 'url',
      label: 'Shop API',
      example: 'https://shop.example.com/api',
      help: 'It answers GET /customers/ID/orders/ID, only for that customer’s order, and POST to /refunds below that.',
    },
    shopKey: {
      kind: 'credential',
      label: 'Shop credential',
      types: HTTP_CREDENTIALS,
      help: 'Signs those requests, if the API needs that.',
    },
  },
  store: 'The help pages that the support agent cites. Any visitor can be told what they say.',
  next: [
    'Add your help pages to its store, under Knowledge.',
    'Add your site to the Web Chat’s allowed sites, publish, and copy the script from Channels.',
    'Sign each customer’s id into the widget as “sub”. Guests get answers, and no orders.',
    'Refunds wait under Approvals.',
  ],
  workflow: ({ answers, model, folder }) => ({
    name: 'Website support agent',
    description: 'Answers visitors from the help pages, and helps signed-in customers with their orders.',
    nodes: [
      node('begin', 'web-chat', 'Website chat', { title: 'Support', starters: ['How do I return something?'] }),
      node('trial', 'inject', 'Test as a customer', {
        value: { message: 'Where is order 1042?', user_context: { sub: 'customer-1' } },
      }),
      node('known', 'condition', 'Signed in?', { when: 'Boolean(begin.user_context.sub)' }),
      node('customer', 'ai-agent', 'Help a customer', {
        system: ROLE,
        rules: ['Look an order up before you refund it.', 'Say that a refund is made only after the tool says so.'],
        knowledge: [folder],
        tools: shopTools(answers.shop?.replace(/\/+$/, ''), answers.shopKey),
        approval: 'write',
      }),
      node('guest', 'ai-agent', 'Help a guest', {
        system: ROLE,
        rules: ['You cannot see orders. For help with one, ask the visitor to sign in.'],
        knowledge: [folder],
      }),
      node('llm', 'ai-model', 'Model', model),
      node('memory', 'agent-memory', 'Conversation'),
    ],
    places: {
      begin: [0, 0],
      trial: [0, 0.75],
      known: [1, 0.3],
      customer: [2, 0],
      guest: [3, 0.78],
      llm: [2, 1.9],
      memory: [3, 1.9],
    },
    edges: [
      path('begin', 'known.true', 'customer'),
      path('trial', 'known.false', 'guest'),
      wire('llm', 'model', 'guest', 'customer'),
      wire('memory', 'memory', 'guest', 'customer'),
    ],
  }),
});
