// Short ways to write workflow files.
import type { WorkflowEdge, WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';

type Config = WorkflowNode['config'];
type Rest = Partial<WorkflowNode>;
type Options = Partial<Omit<WorkflowFile, 'nodes' | 'edges'>> & { variables?: unknown[] };

export const node = (id: string, type: string, config: Config = {}, rest?: Rest): WorkflowNode => ({
  id,
  type,
  config,
  ...rest,
});
export const set = (id: string, values: unknown, rest?: Rest) => node(id, 'set', { values }, rest);
export const ask = (id: string, config?: Config, rest?: Rest) =>
  node(id, 'ask-person', { prompt: '?', ...config }, rest);
export const get = (id: string, { url }: { url: string }, rest?: Rest) =>
  node(id, 'http', { method: 'GET', url }, rest);
export const post = (id: string, { url }: { url: string }, body: unknown = {}, rest?: Rest) =>
  node(id, 'http', { method: 'POST', url, bodyType: 'json', body }, rest);

function edge(text: string): WorkflowEdge {
  const [, from = '', port, to = '', slot, passes] =
    /^(\w+)(?:\.(\w+))?>(\w+)(?:@(\w+))?(?:\*(\d+))?$/.exec(text) ?? [];
  const retry = passes && { retry: { maxPasses: Number(passes) } };
  return { from, to, ...(port && { port }), ...(slot && { slot: slot as WorkflowEdge['slot'] }), ...retry };
}

/** Adds the Start node. An edge is `a>b`, `a.port>b`, `carrier>b@slot`, or `b>a*3` for a retry of up to three passes. */
export function flow(nodes: WorkflowNode[], edges: string, { variables = [], ...options }: Options = {}): WorkflowFile {
  return {
    format: 1,
    name: 'Flow',
    description: '',
    nodes: [node('begin', 'start', { variables }), ...nodes],
    edges: edges.split(' ').filter(Boolean).map(edge),
    ...options,
  };
}

/** Start, then these nodes one after another. */
export function line(nodes: WorkflowNode[], options?: Options): WorkflowFile {
  return flow(nodes, nodes.map(({ id }, index) => `${nodes[index - 1]?.id ?? 'begin'}>${id}`).join(' '), options);
}

/** Start, then one node with a model wired in. */
export function withModel(consumer: WorkflowNode, model: Config, options?: Options): WorkflowFile {
  return flow([consumer, node('llm', 'ai-model', model)], `begin>${consumer.id} llm>${consumer.id}@model`, options);
}
