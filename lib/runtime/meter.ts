import { RUN } from '@/lib/engine/address';
import type { Task } from '@/lib/engine/frame';
import type { History } from '@/lib/engine/history';
import type { Bound, Budget, Charge, Meter, Reservation } from '@/lib/engine/spending';
import { newId } from '@/lib/platform/ids';
import type { Lease } from './lease';
import { cancelled } from './step-errors';

/** The gate on one run's calls to providers: reserve on disk, call, then one ledger row. */
export class Gate {
  private waiting: (() => void)[] = [];

  constructor(
    private readonly history: History,
    private readonly lease: Lease,
  ) {}

  meterFor(task: Task): Meter {
    return { reserve: (bound, budget) => this.reserve(task, bound, budget) };
  }

  /** Records as lost the calls of one step, or of all, that nobody is left to settle. */
  writeOff(address?: string): void {
    for (const call of this.history.calls.values()) {
      if (address === undefined || call.address === address) this.settle(call.callId, 'lost');
    }
  }

  private async reserve(task: Task, bound: Bound, { budgetUsd, budgetTokens }: Budget): Promise<Reservation> {
    const limits = [...task.frame.call.limits, { scope: RUN, budgetUsd, budgetTokens }];
    for (let outer = task.owner; outer; outer = outer.owner) {
      if (outer.budget) limits.push({ scope: RUN, ...outer.budget });
    }
    for (;;) {
      if (!task.open) throw cancelled();
      const admission = this.history.spending.admit(bound, limits);
      if (admission.wait) {
        await new Promise<void>((resolve) => this.waiting.push(resolve));
        continue;
      }
      const { hold, outputTokens } = admission;
      const { provider, model, operation } = bound;
      const estimate = estimateWithin(bound, outputTokens);
      const callId = newId('call');
      const scopes = [...new Set(limits.map(({ scope }) => scope))];
      this.history.add('reserved', task.address, { callId, provider, model, operation, scopes, hold, estimate });
      await this.lease.sync();
      if (task.open) return { outputTokens, settle: (charge) => this.settle(callId, charge) };
      this.settle(callId, 'refused');
    }
  }

  private settle(callId: string, outcome: Charge | 'refused' | 'lost'): void {
    const call = this.history.calls.get(callId);
    if (!call) return;
    const estimated = outcome === 'lost';
    const charge = outcome === 'refused' ? null : estimated ? call.estimate : outcome;
    this.history.add('settled', call.address, { callId, charge, estimated });
    this.lease.touch();
    for (const wake of this.waiting.splice(0)) wake();
  }
}

/** A call whose output was capped below the estimate cannot have used all of it. */
function estimateWithin({ estimate, price }: Bound, outputTokens = Number.POSITIVE_INFINITY): Charge {
  const excess = estimate.outputTokens - outputTokens;
  if (excess <= 0) return estimate;
  const saved = Math.floor(excess * (price?.outputTokenNanos ?? 0));
  return { ...estimate, outputTokens, costNanos: estimate.costNanos && Math.max(estimate.costNanos - saved, 0) };
}
