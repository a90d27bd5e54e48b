import { addUsage, moreTelling } from '@/components/runs/facts';
import { nodeIdOf, outerAddress, RUN } from '@/lib/engine/address';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { StepState } from '@/lib/services/runs/schema';

/** All the steps of one node in one run: one for each pass of the loops and retry cycles around it. */
export interface Activity extends Pick<StepState, 'status' | 'durationMs' | 'usage'> {
  /** Set when none of them ran. */
  origin?: Exclude<StepState['origin'], 'ran'>;
  count: number;
  /** The ports that it has left by. */
  ports: string[];
}

/** Tells the steps of this file's nodes from those of the workflows it calls, whose nodes may have the same ids. */
export function ownSteps<Step extends StepState>(file: WorkflowFile, steps: Iterable<Step>): Step[] {
  const parents = new Map(file.nodes.map(({ id, parent }) => [id, parent ?? RUN]));
  function isOwn(address: string): boolean {
    const outer = outerAddress(address);
    return parents.get(nodeIdOf(address)) === nodeIdOf(outer) && (outer === RUN || isOwn(outer));
  }
  return [...steps].filter(({ address }) => isOwn(address));
}

/** An entry that is as it was in `before` keeps its identity, so its card is not drawn again. */
export function summarise(steps: StepState[], before: ReadonlyMap<string, Activity>): Map<string, Activity> {
  const byNode = new Map<string, Activity>();
  for (const { node, status, port, durationMs, usage, origin } of steps) {
    const sum = byNode.get(node) ?? { status, count: 0, ports: [], durationMs: null, usage: null };
    if (origin === 'ran') delete sum.origin;
    else if (sum.count === 0) sum.origin = origin;
    sum.count++;
    sum.status = moreTelling(sum.status, status);
    if (port !== null && !sum.ports.includes(port)) sum.ports.push(port);
    if (durationMs !== null) sum.durationMs = (sum.durationMs ?? 0) + durationMs;
    sum.usage = addUsage(sum.usage, usage);
    byNode.set(node, sum);
  }
  for (const [node, old] of before) if (JSON.stringify(old) === JSON.stringify(byNode.get(node))) byNode.set(node, old);
  return byNode;
}
