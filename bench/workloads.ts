import { isDeepStrictEqual } from 'node:util';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { fieldOf } from '@/lib/json';
import { flow, line, node, set, withModel } from '@/tests/support/flows';

export interface Workload {
  title: string;
  workflow: WorkflowFile;
  clients: number;
  /** A monthly cap for the workflow. */
  cap?: { tokens: number };
  input(n: number): unknown;
  isRight(n: number, output: unknown): boolean;
}

const gives = (expected: (n: number) => unknown) => (n: number, output: unknown) =>
  isDeepStrictEqual(output, expected(n));
const range = (length: number) => Array.from({ length }, (_, index) => index);

function loop(length: number, clients: number): Workload {
  return {
    title: `A ${length.toLocaleString('en')}-item loop`,
    workflow: flow(
      [
        node('each', 'for-each', { items: '{{ $json.list }}' }),
        set('double', { v: '{{ loop.item * 2 }}' }, { parent: 'each' }),
      ],
      'begin>each',
    ),
    clients,
    input: (n) => ({ list: range(length).map((index) => n + index) }),
    isRight(n, output) {
      const { items } = output as { items: { v: number }[] };
      return items.length === length && items.every(({ v }, index) => v === (n + index) * 2);
    },
  };
}

const multiply = {
  type: 'function',
  name: 'multiply',
  description: 'Multiplies two numbers',
  parameters: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } }, required: ['a', 'b'] },
  code: 'return args.a * args.b;',
};

export function workloads(modelHost: string): Record<string, Workload> {
  const usual = { clients: 16, input: (n: number) => ({ n }) };
  const carrier = (model: string) =>
    node('llm', 'ai-model', { provider: 'generic-url', baseUrl: `http://${modelHost}/v1`, model });
  const prompting = (model: string) => ({
    workflow: flow(
      [
        node('ask', 'ai-prompt', { prompt: 'q{{ $json.n }}' }),
        carrier(model),
        node('check', 'condition', { when: '$json.reply.includes("ECHO")' }),
        set('answer', { v: '{{ ask.reply }}' }),
      ],
      'begin>ask llm>ask@model ask>check check.true>answer',
    ),
    isRight: gives((n) => ({ v: `ECHO:q${n}` })),
  });

  return {
    one: {
      ...usual,
      title: 'One step',
      workflow: line([set('a', { v: '{{ $json.n }}' })]),
      isRight: gives((n) => ({ v: n })),
    },
    twenty: {
      ...usual,
      title: 'Twenty steps',
      workflow: line(range(20).map((index) => set(`s${index}`, { n: '{{ $json.n + 1 }}' }))),
      isRight: gives((n) => ({ n: n + 20 })),
    },
    model: { ...usual, title: 'A model call and a condition', ...prompting('instant') },
    capped: { ...usual, title: 'The same, under a cap', ...prompting('instant'), cap: { tokens: 1e12 } },
    agent: {
      ...usual,
      title: 'An agent with one tool call',
      workflow: withModel(
        node('agent', 'ai-agent', { message: 'q{{ $json.n }}', tools: [multiply] }),
        carrier('instant').config,
      ),
      isRight: (_, output) => fieldOf(output, 'reply') === 'ECHO:42',
    },
    loop: loop(1000, 4),
    'long-loop': loop(50_000, 1),
    slow: { ...usual, title: 'A one-second model', ...prompting('slow'), clients: 500 },
  };
}
