import type { WorkflowFile } from './workflow';

/** A pinned output is test data, often from a real answer. It stays in the draft. */
export function withoutPins(file: WorkflowFile): WorkflowFile {
  const unpinned = <Graph extends Pick<WorkflowFile, 'nodes'>>(graph: Graph): Graph => ({
    ...graph,
    nodes: graph.nodes.map(({ pin, ...node }) => node),
  });
  return { ...unpinned(file), ...(file.agent?.loop && { agent: { ...file.agent, loop: unpinned(file.agent.loop) } }) };
}
