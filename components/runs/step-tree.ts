import { outerAddress, RUN } from '@/lib/engine/address';
import type { RoundState, StepState } from '@/lib/services/runs/schema';
import { type Call, callsOf } from './calls';

/** A step, or a part of one: a loop's pass `each[2]`, an agent's round `agent[2]`, or its tool call `agent[2.1]`. */
export interface Branch {
  address: string;
  step: StepState | undefined;
  round?: RoundState;
  call?: Call;
  children: Branch[];
}

export interface Row extends Branch {
  depth: number;
  parent: Row | undefined;
}

/** The `2` of the pass `each[2]`. */
export const passKey = (address: string) => address.slice(address.lastIndexOf('[') + 1, -1);

/** Puts the steps that an agent's tools ran under their calls, and those under their rounds. */
function arrangeRounds(agent: Branch, step: StepState): void {
  const inner = new Map(agent.children.map((child) => [child.address, child.children]));
  const calls = callsOf(step);
  const rounds = step.rounds?.map((round, index) => {
    const children = calls
      .filter((call) => call.round === index)
      .map((call) => ({ address: call.address, step: undefined, call, children: inner.get(call.address) ?? [] }));
    return { address: `${agent.address}[${index + 1}]`, step: undefined, round, children };
  });
  agent.children = [...agent.children.filter((child) => child.step), ...(rounds ?? [])];
}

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
  for (const branch of branches.values()) if (branch.step?.rounds) arrangeRounds(branch, branch.step);
  return root.children;
}

/** Only the failed steps, and what holds them. */
export function keepFailed(branches: Branch[]): Branch[] {
  return branches.flatMap((branch) => {
    const children = keepFailed(branch.children);
    return children.length > 0 || (branch.step?.status ?? branch.call?.state) === 'failed'
      ? [{ ...branch, children }]
      : [];
  });
}

/** A call to a tool of one step starts folded, since that step only repeats it. `toggled` turns the usual around. */
export function isOpen({ address, call, children }: Branch, toggled: ReadonlySet<string>): boolean {
  const startsFolded = call?.state === 'succeeded' && children.length === 1;
  return children.length > 0 && startsFolded === toggled.has(address);
}

export function visibleRows(branches: Branch[], toggled: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  function add(siblings: Branch[], parent: Row | undefined) {
    for (const branch of siblings) {
      const row = { ...branch, parent, depth: parent ? parent.depth + 1 : 0 };
      rows.push(row);
      if (isOpen(branch, toggled)) add(branch.children, row);
    }
  }
  add(branches, undefined);
  return rows;
}
