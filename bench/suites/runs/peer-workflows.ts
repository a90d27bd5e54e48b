// The workloads as n8n workflows, each in n8n's own idiom.
import { randomUUID } from 'node:crypto';
import type { Workload } from '@/bench/workloads';

interface Node {
  name: string;
  type: string;
  typeVersion: number;
  parameters: object;
}

const nodesOf =
  (library: string) =>
  (name: string, type: string, typeVersion: number, parameters: object): Node => ({
    name,
    type: `${library}.${type}`,
    typeVersion,
    parameters: { options: {}, ...parameters },
  });
const base = nodesOf('n8n-nodes-base');
const ai = nodesOf('@n8n/n8n-nodes-langchain');

const set = (name: string, field: string, value: string, type = 'number') =>
  base(name, 'set', 3.4, { assignments: { assignments: [{ id: 'a', name: field, value: `={{ ${value} }}`, type }] } });
const prompt = { promptType: 'define', text: '=q{{ $json.body.input.n }}' };
const saysEcho = base('If', 'if', 2.2, {
  conditions: {
    options: { caseSensitive: true, leftValue: '', typeValidation: 'strict', version: 2 },
    combinator: 'and',
    conditions: [
      {
        id: 'c',
        leftValue: '={{ $json.text }}',
        rightValue: 'ECHO',
        operator: { type: 'string', operation: 'contains' },
      },
    ],
  },
});

interface Counterpart {
  steps: Node[];
  /** Nodes that serve the first step, by the kind of their wire. */
  helpers?: Record<string, Node>;
  /** The answer in the shape that the workload checks. */
  asOurs(items: Record<string, unknown>[]): Parameters<Workload['isRight']>[1];
}

export function counterparts(credential: object): Record<string, Counterpart> {
  const model = (value: string) => ({
    ...ai('Model', 'lmChatOpenAi', 1.3, { model: { __rl: true, mode: 'id', value }, responsesApiEnabled: false }),
    credentials: { openAiApi: credential },
  });
  const prompting = (name: string): Counterpart => ({
    steps: [ai('LLM', 'chainLlm', 1.7, prompt), saysEcho],
    helpers: { ai_languageModel: model(name) },
    asOurs: ([item]) => ({ v: item?.text }),
  });
  return {
    one: { steps: [set('Set', 'v', '$json.body.input.n')], asOurs: ([item]) => item },
    twenty: {
      steps: Array.from({ length: 20 }, (_, at) => set(`S${at}`, 'n', at ? '$json.n + 1' : '$json.body.input.n + 1')),
      asOurs: ([item]) => item,
    },
    model: prompting('instant'),
    agent: {
      steps: [ai('Agent', 'agent', 3.1, prompt)],
      helpers: { ai_languageModel: model('instant'), ai_tool: ai('Calculator', 'toolCalculator', 1, {}) },
      asOurs: ([item]) => ({ reply: String(item?.output).includes('42') ? 'ECHO:42' : item?.output }),
    },
    // One node over all items, which is three times as fast as n8n's loop node.
    loop: {
      steps: [
        set('List', 'v', '$json.body.input.list', 'array'),
        base('Split', 'splitOut', 1, { fieldToSplitOut: 'v' }),
        set('Double', 'v', '$json.v * 2'),
      ],
      asOurs: (items) => ({ items }),
    },
    slow: prompting('slow'),
  };
}

/** A webhook at `path`, the steps in a line, and the answer. */
export function workflowOf(path: string, { steps, helpers = {} }: Counterpart) {
  const hook = base('Hook', 'webhook', 2, { httpMethod: 'POST', path, responseMode: 'responseNode' });
  const respond = base('Respond', 'respondToWebhook', 1.4, { respondWith: 'allIncomingItems' });
  const line = [{ ...hook, webhookId: randomUUID() }, ...steps, respond];
  const wire = (from: Node, type: string, to?: Node) => [from.name, { [type]: [[{ node: to?.name, type, index: 0 }]] }];
  return {
    name: path,
    settings: { executionOrder: 'v1' },
    nodes: [...line, ...Object.values(helpers)].map((node, at) => ({ id: `n${at}`, position: [at * 200, 0], ...node })),
    connections: Object.fromEntries([
      ...line.slice(0, -1).map((node, at) => wire(node, 'main', line[at + 1])),
      ...Object.entries(helpers).map(([type, node]) => wire(node, type, steps[0])),
    ]),
  };
}
