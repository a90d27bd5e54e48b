import { outerAddress, RUN } from '@/lib/engine/address';
import type { StepState } from '@/lib/services/runs/schema';

/** A step, or one pass of a loop. A pass has no `step`, and an address like `each[2]`. */
export interface Branch {
  address: string;
  step: StepState | undefined;
  children: Branch[];
}

export interface Row extends Branch {
  depth: number;
  parent: Row | undefined;
}

/** The `2` of the pass `each[2]`. */
export const passKey = (address: string) => address.slice(address.lastIndexOf('[') + 1, -1);

/** Nests steps by address, whatever order they arrived in. Siblings keep that order, except that passes go by index. */
export function nestSteps(steps: Iterable<StepState>): Branch[] {
  const root: Branch = { address: RUN, step: undefined, children: [] };
  const branches = new Map([[RUN, root]]);
  const loops = new Set<Branch>();

  function branchAt(address: string): Branch {
    const known = branches.get(address);
    if (known) return known;
    const isPass = address.endsWith(']');
    const parent = branchAt(
      isPass ? outerAddress(`${address}/`) : address.slice(0, Math.max(address.lastIndexOf('/'), 0)),
    );
    const branch = { address, step: undefined, children: [] };
    if (isPass) loops.add(parent);
    parent.children.push(branch);
    branches.set(address, branch);
    return branch;
  }

  for (const step of steps) branchAt(step.address).step = step;
  for (const { children } of loops)
    children.sort((a, b) => Number(passKey(a.address)) - Number(passKey(b.address)) || 0);
  return root.children;
}

/** Only the failed steps, and what holds them. */
export function keepFailed(branches: Branch[]): Branch[] {
  return branches.flatMap((branch) => {
    const children = keepFailed(branch.children);
    return children.length > 0 || branch.step?.status === 'failed' ? [{ ...branch, children }] : [];
  });
}

export function visibleRows(branches: Branch[], folded: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  function add(siblings: Branch[], parent: Row | undefined) {
    for (const branch of siblings) {
      const row = { ...branch, parent, depth: parent ? parent.depth + 1 : 0 };
      rows.push(row);
      if (!folded.has(branch.address)) add(branch.children, row);
    }
  }
  add(branches, undefined);
  return rows;
}
