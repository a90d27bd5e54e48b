import { outerAddress } from '@/lib/engine/address';
import type { RunStatus, StepState } from '@/lib/services/runs/schema';

type Usage = StepState['usage'];

/** What is said of a run, a step or a part of one wherever it is listed. */
export interface Facts {
  status: RunStatus;
  startedAt: string | null;
  durationMs: number | null;
  usage: Usage;
}

const MOST_TELLING_FIRST: RunStatus[] = ['running', 'waiting', 'failed', 'cancelled', 'succeeded'];

export function moreTelling<Status extends RunStatus>(a: Status, b: Status): Status {
  return MOST_TELLING_FIRST.indexOf(b) < MOST_TELLING_FIRST.indexOf(a) ? b : a;
}

export function addUsage(a: Usage, b: Usage): Usage {
  if (!a || !b) return a ?? b;
  const costUsd = a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd;
  return { totalTokens: a.totalTokens + b.totalTokens, costUsd };
}

/** Several steps as one: from the first one's start to the last one's end. */
export function combine(steps: StepState[]): Facts {
  const starts = steps.map(({ startedAt }) => Date.parse(startedAt));
  const ends = steps.map(({ durationMs }, index) => (starts[index] ?? 0) + (durationMs ?? Number.NaN));
  const [from, to] = [starts.reduce((a, b) => Math.min(a, b)), ends.reduce((a, b) => Math.max(a, b))];
  return {
    status: steps.map(({ status }) => status).reduce(moreTelling),
    startedAt: new Date(from).toISOString(),
    durationMs: Number.isNaN(to) ? null : to - from,
    usage: steps.map(({ usage }) => usage).reduce(addUsage),
  };
}

export function durationOf({ createdAt, endedAt }: { createdAt: string; endedAt: string | null }): number | null {
  return endedAt ? Date.parse(endedAt) - Date.parse(createdAt) : null;
}

/** How many passes of a loop ended in a failure that no error policy went on from. */
export function failedPasses(steps: Iterable<StepState>, loop: string): number {
  const passes = new Set<string>();
  for (const { address, status, port } of steps) {
    if (status === 'failed' && port === null && outerAddress(address) === loop)
      passes.add(address.slice(0, address.lastIndexOf('/')));
  }
  return [...passes].filter((pass) => /\[\d+\]$/.test(pass) && pass !== loop).length;
}
