import { setTimeout as sleep } from 'node:timers/promises';
import type { RunView } from '@/lib/services/runs/schema';
import type { Scene } from './faults';

const STALL_MS = 3000;
const GIVE_UP_MS = 30_000;
const CALLERS = 4;

/** Approves runs the instant they wait, half of them awaited and half queued, and times each from decision to end. */
export async function approveInstantly({ bystander, callers, report }: Scene, count: number): Promise<void> {
  const stalls: number[] = [];
  let started = 0;

  async function follow(run: RunView, isThere: (run: RunView) => unknown): Promise<void> {
    for (const end = Date.now() + GIVE_UP_MS; !isThere(run) && Date.now() < end; ) {
      if (run.status === 'waiting') await sleep(10);
      run = await bystander.settled(run);
    }
  }

  async function caller(): Promise<void> {
    while (started < count) {
      const start = started++ % 2 === 0 ? bystander.run : bystander.begin;
      const run: RunView = await start(bystander.workflows.approval);
      callers.accepted.set(run.id, { tenant: bystander, kind: 'approval', seconds: 0 });
      await follow(run, ({ status }) => status === 'waiting');
      const [approval] = await bystander.approvals(run);
      const decidedAt = performance.now();
      await bystander.ok('POST', `/approvals/${approval.id}/decision`, { decision: 'approve' });
      await follow(run, ({ endedAt }) => endedAt);
      const stall = Math.round(performance.now() - decidedAt);
      stalls.push(stall);
      if (stall > STALL_MS) report.breach('approvals stalled', `${run.id} took ${stall} ms`);
    }
  }

  await Promise.all(Array.from({ length: CALLERS }, caller));
  stalls.sort((a, b) => a - b);
  report.count('instant approvals: given', stalls.length);
  report.count('instant approvals: median ms to the run’s end', stalls[stalls.length >> 1] ?? 0);
  report.count('instant approvals: most ms to the run’s end', stalls.at(-1) ?? 0);
}
