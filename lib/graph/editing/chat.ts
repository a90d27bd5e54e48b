import type { WorkflowFile, WorkflowNode } from '../workflow';
import { CARD } from './geometry';
import { freshId, namesInUse } from './names';

type Graph = Pick<WorkflowFile, 'nodes' | 'edges'>;

export const chatOf = ({ nodes }: Graph) => nodes.find(({ type }) => type === 'web-chat');

/** Lets a Web Chat lead wherever Start does. `chat` is one to carry over, whose id keeps its channel's address. */
export function withChat(file: WorkflowFile, chat?: WorkflowNode): WorkflowFile {
  const start = file.nodes.find(({ type }) => type === 'start');
  if (!(start || chat) || chatOf(file)) return file;
  const id = freshId(chat?.id ?? 'web_chat', namesInUse(file));
  const top = Math.min(...file.nodes.map(({ position }) => position?.y ?? 0));
  const place = (start ?? file.nodes[0])?.position;
  const position = place && { x: place.x, y: top - CARD.header - CARD.essentials - CARD.gapY };
  const edges = file.edges.filter(({ from }) => from === start?.id).map((edge) => ({ ...edge, from: id }));
  return {
    ...file,
    nodes: [...file.nodes, { type: 'web-chat', config: {}, ...chat, id, position }],
    edges: [...file.edges, ...edges],
  };
}

/** Puts another graph in a file's place, without taking its widget off the sites that embed it. */
export function keepingChat(file: WorkflowFile, next: WorkflowFile): WorkflowFile {
  const [chat, other] = [chatOf(file), chatOf(next)];
  if (!chat) return next;
  if (!other) return withChat(next, chat);
  const id = freshId(chat.id, namesInUse(withoutChat(next)));
  return {
    ...next,
    nodes: next.nodes.map((node) => (node === other ? { ...chat, id, position: other.position } : node)),
    edges: next.edges.map((edge) => (edge.from === other.id ? { ...edge, from: id } : edge)),
  };
}

export function withoutChat<Whole extends Graph>(graph: Whole): Whole {
  const id = chatOf(graph)?.id;
  return {
    ...graph,
    nodes: graph.nodes.filter((node) => node.id !== id),
    edges: graph.edges.filter(({ from }) => from !== id),
  };
}
