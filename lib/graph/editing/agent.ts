import type { JsonObject } from '@/lib/json';
import { DEFAULT_SESSION_KEY } from '@/lib/nodes/ai/agent-memory/definition';
import type { WorkflowFile, WorkflowNode } from '../workflow';
import { keepingChat, withoutChat } from './chat';
import { CARD } from './geometry';

type Graph = Pick<WorkflowFile, 'nodes' | 'edges'>;

const SECOND_ROW = CARD.header + CARD.essentials + CARD.slots + CARD.gapY;

const START: WorkflowNode = {
  id: 'begin',
  type: 'start',
  config: { variables: [{ name: 'message', type: 'text', description: 'What to say to the agent' }] },
  position: { x: 0, y: 0 },
};

function newLoop(model: JsonObject): Graph {
  const x = CARD.width + CARD.gapX;
  return {
    nodes: [
      START,
      { id: 'agent', type: 'ai-agent', config: { memory: { sessionKey: DEFAULT_SESSION_KEY } }, position: { x, y: 0 } },
      { id: 'model', type: 'ai-model', config: model, position: { x, y: SECOND_ROW } },
    ],
    edges: [
      { from: 'begin', to: 'agent' },
      { from: 'model', to: 'agent', slot: 'model' },
    ],
  };
}

/** `model` is the config of an AI Model node, such as the workspace's default. */
export function newAgentFile(name: string, model?: JsonObject | null): WorkflowFile {
  return { format: 1, name, description: '', ...newLoop(model ?? {}), agent: {} };
}

export const isAgent = (file: WorkflowFile) => file.agent !== undefined;

/** The nodes that the Configuration tab edits, if they and Start are all that runs. The chat may be absent. */
export function loopOf({ nodes, edges, agent: mark }: WorkflowFile) {
  if (!mark || mark.loop) return undefined;
  const [start, agent, model, chat] = ['start', 'ai-agent', 'ai-model', 'web-chat'].map((type) =>
    nodes.find((node) => node.type === type),
  );
  if (!start || !agent || !model) return undefined;
  const feeders = chat ? [start, model, chat] : [start, model];
  if (nodes.length !== feeders.length + 1 || edges.length !== feeders.length) return undefined;
  const feeds = ({ id }: WorkflowNode) => edges.some(({ from, to }) => from === id && to === agent.id);
  return feeders.every(feeds) ? { agent, model, chat } : undefined;
}

/** An agent whose nodes were changed in some other way, such as through the API, has a flow too. */
export const hasFlow = (file: WorkflowFile) => isAgent(file) && loopOf(file) === undefined;

/** Sets the loop aside and leaves its triggers on an empty canvas. Any other file is given back as it is. */
export function startFlow(file: WorkflowFile): WorkflowFile {
  if (!loopOf(file)) return file;
  const { nodes, edges } = withoutChat(file);
  const bare = { nodes: nodes.filter(({ type }) => type === 'start'), edges: [] };
  return keepingChat(file, { ...file, ...bare, agent: { loop: { nodes, edges } } });
}

/** Returns to the loop that was set aside, or else to a new one on the flow's first model. */
export function discardFlow(file: WorkflowFile): WorkflowFile {
  if (!hasFlow(file)) return file;
  const model = file.nodes.find(({ type }) => type === 'ai-model')?.config ?? {};
  return keepingChat(file, { ...file, ...(file.agent?.loop ?? newLoop(model)), agent: {} });
}
