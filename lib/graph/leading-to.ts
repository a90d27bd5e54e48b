import { MillraceError } from '@/lib/errors';
import { loopsAround } from './changed-nodes';
import type { WorkflowFile } from './workflow';

/** The part of a workflow that one node needs: its ancestors and carriers, the loops around it, and all inside it. */
export function leadingTo(file: WorkflowFile, id: string): WorkflowFile {
  if (!file.nodes.some((node) => node.id === id))
    throw new MillraceError('INVALID_REQUEST', `until: The draft has no node "${id}".`);
  const forward = file.edges.filter(({ retry }) => !retry);
  const around = loopsAround(file, [id]);

  const kept = new Set([id, ...around]);
  for (const current of kept) {
    for (const { from, to } of forward) if (to === current) kept.add(from);
    if (!around.has(current)) for (const node of file.nodes) if (node.parent === current) kept.add(node.id);
  }
  return {
    ...file,
    // Whoever asks for one step wants it run, whatever is pinned to it.
    nodes: file.nodes
      .filter((node) => kept.has(node.id))
      .map((node) => (node.id === id ? { ...node, pin: undefined } : node)),
    edges: file.edges.filter(({ from, to }) => from !== id && kept.has(from) && kept.has(to)),
  };
}
