import { isDeepStrictEqual } from 'node:util';
import type { Budget } from '@/lib/engine/spending';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { fieldOf } from '@/lib/json';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import { ask, flow, line, node, post, set, withModel } from '@/tests/support/flows';
import type { Write } from './world';

export const PRICE = { inputUsdPerMillion: 2, outputUsdPerMillion: 8 };

export interface Workload {
  workflow: WorkflowFile;
  /** The writes that each run owes the world, by name. */
  writes: string[];
  budget?: Budget;
  isRight(run: { id: string; output: unknown; seconds: number; writes: Write[] }): boolean;
}

const RUN = '{{ sys.runId }}';
const range = (length: number) => Array.from({ length }, (_, index) => index);
const itemsOf = (output: unknown) => (fieldOf(output, 'items') ?? []) as unknown[];

/** The write that an `outcome-unknown` approval is about. Its prompt quotes the step's address. */
export function writeInDoubt({ node: id, prompt }: ApprovalView): string {
  return id === 'item' ? `item${/"\D*(\d+)/.exec(prompt)?.[1]}` : id.replace(/.*\W/, '');
}

export function workloads(host: string) {
  const url = `http://${host}/writes`;
  // A person who finds that a write did arrive refuses to have it sent again, and the run goes on.
  const write = (id: string, name = id, rest?: Partial<WorkflowNode>) =>
    post(id, { url }, { run: RUN, name }, { onError: { retries: 0, then: 'stand-in', standIn: {} }, ...rest });
  const model = { provider: 'generic-url', baseUrl: `http://${host}/v1`, model: 'mock', maxTokens: 100, price: PRICE };
  const done = set('done', { run: RUN });
  const isDone: Workload['isRight'] = ({ id, output }) => isDeepStrictEqual(output, { run: id });
  const both = ['before', 'after'];

  /** More calls than the budget has room for, three at a time. */
  const overspending = (budget: Budget): Workload => ({
    workflow: flow(
      [
        node('each', 'for-each', { items: range(8), concurrency: 3, onItemError: 'continue' }),
        node('ask', 'ai-prompt', { prompt: RUN, ...budget }, { parent: 'each' }),
        node('llm', 'ai-model', model),
      ],
      'begin>each llm>ask@model',
    ),
    writes: [],
    budget,
    isRight({ id, output }) {
      const answered = itemsOf(output).filter((item) => fieldOf(item, 'reply') === `ECHO:${id}`);
      const refused = itemsOf(output).filter((item) => fieldOf(fieldOf(item, 'error'), 'code') === 'BUDGET_EXCEEDED');
      return refused.length > 0 && answered.length + refused.length === 8;
    },
  });

  const agentBudget = { budgetTokens: 20_000 };
  const tool = {
    type: 'node',
    name: 'send',
    description: 'Sends two numbers',
    parameters: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } } },
    nodeType: 'http',
    config: write('send').config,
  };

  return {
    writes: { workflow: line([write('before'), write('after'), done]), writes: both, isRight: isDone },
    loop: {
      workflow: flow(
        [
          node('each', 'for-each', { items: range(6), concurrency: 2 }),
          write('item', 'item{{ loop.index }}', { parent: 'each' }),
          done,
        ],
        'begin>each each>done',
      ),
      writes: range(6).map((index) => `item${index}`),
      isRight: isDone,
    },
    approval: {
      workflow: flow(
        [write('before'), ask('ask'), write('after'), done],
        'begin>before before>ask ask.approved>after after>done',
      ),
      writes: both,
      isRight: isDone,
    },
    timer: {
      workflow: line([
        write('before'),
        node('pause', 'wait', { seconds: '{{ begin.seconds }}' }),
        write('after'),
        done,
      ]),
      writes: both,
      isRight: (run) => isDone(run) && Number(run.writes[1]?.at) - Number(run.writes[0]?.at) >= run.seconds * 1000,
    },
    tokens: overspending({ budgetTokens: 1200 }),
    dollars: overspending({ budgetUsd: 0.005 }),
    agent: {
      workflow: withModel(node('agent', 'ai-agent', { message: RUN, tools: [tool], ...agentBudget }), model),
      writes: ['send'],
      budget: agentBudget,
      isRight: ({ output }) => String(fieldOf(output, 'reply')).startsWith('ECHO:'),
    },
  } satisfies Record<string, Workload>;
}

export type Kind = keyof ReturnType<typeof workloads>;
