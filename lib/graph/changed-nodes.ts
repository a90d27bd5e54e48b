import type { WorkflowFile } from './workflow';

/** All that decides what each node does with the same values before it. Its place and label are no part of that. */
function behaviours({ nodes, edges }: WorkflowFile): Map<string, string> {
  const configs = new Map(nodes.map(({ id, config }) => [id, config]));
  const wiring = new Map(nodes.map(({ id }): [string, unknown[]] => [id, []]));
  for (const { from, to, port, slot, retry } of edges) {
    if (!retry) wiring.get(to)?.push(slot ? [slot, configs.get(from)] : [from, port]);
  }
  return new Map(
    nodes.map(({ id, type, config, parent, saveAs, onError, pin }) => [
      id,
      JSON.stringify([type, config, parent, saveAs, onError, pin, wiring.get(id)]),
    ]),
  );
}

/** The ids of the nodes that were added, removed or made to behave otherwise. */
export function changedNodes(before: WorkflowFile, after: WorkflowFile): Set<string> {
  const [old, current] = [behaviours(before), behaviours(after)];
  return new Set([...old.keys(), ...current.keys()].filter((id) => old.get(id) !== current.get(id)));
}

/** The loops that hold any of these nodes, at any depth. */
export function loopsAround({ nodes }: WorkflowFile, ids: Iterable<string>): Set<string> {
  const parents = new Map(nodes.map(({ id, parent }) => [id, parent]));
  const loops = new Set<string>();
  for (const id of ids) {
    for (let loop = parents.get(id); loop && !loops.has(loop); loop = parents.get(loop)) loops.add(loop);
  }
  return loops;
}
