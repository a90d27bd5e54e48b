import { RUN } from '@/lib/engine/address';
import type { Task } from '@/lib/engine/frame';
import type { History } from '@/lib/engine/history';
import {
  type Bound,
  type Budget,
  type Charge,
  estimateWithin,
  type Meter,
  type Reservation,
} from '@/lib/engine/spending';
import { newId } from '@/lib/platform/ids';
import type { Caps } from '@/lib/services/caps';
import { countSpent, deleteHolds, insertHolds, type Share, scopesOf } from '@/lib/services/caps/books';
import { countFailedCall, enterCall, type Payer } from '@/lib/services/usage/ledger';
import type { Lease } from './lease';
import { cancelled } from './step-errors';

/** Whoever has the run next settles its calls, so only a run that cannot be taken up at all leaves a hold this long. */
const HOLD_PATIENCE_MS = 60 * 60_000;

/** The sub-workflows that a task lies inside. */
function calleesOf(task: Task): string[] | undefined {
  const callees = new Set<string>();
  for (let inner: Task | undefined = task; inner?.frame.call.depth; inner = inner.owner)
    callees.add(inner.frame.call.workflowId);
  return callees.size > 0 ? [...callees] : undefined;
}

/** The gate on one run's calls to providers: reserve on disk, call, then one ledger row. */
export class Gate {
  private waiting: (() => void)[] = [];

  constructor(
    private readonly history: History,
    private readonly lease: Lease,
    private readonly caps: Caps,
  ) {}

  meterFor(task: Task): Meter {
    const callees = calleesOf(task);
    const check = () => {
      if (!task.open) throw cancelled();
    };
    return {
      reserve: (bound, budget) =>
        this.caps.admit(
          this.payer,
          { callees, ...bound },
          { check, reserve: (fitted, shares) => this.reserve(task, fitted, budget, shares) },
        ),
    };
  }

  /** Records as lost the calls of one step, or of all, that nobody is left to settle. */
  writeOff(address?: string): void {
    for (const call of this.history.calls.values()) {
      if (address === undefined || call.address === address) this.settle(call.callId, 'lost', null);
    }
  }

  private get payer(): Payer {
    const { id, workspaceId, workflowId, trigger, source } = this.lease.run;
    return { workspaceId, workflowId, runId: id, trigger, source };
  }

  private async reserve(task: Task, bound: Bound, budget: Budget, shares: Share[]): Promise<Reservation> {
    const { history, lease } = this;
    const limits = [
      ...task.frame.call.limits,
      { scope: RUN, budgetUsd: budget.budgetUsd, budgetTokens: budget.budgetTokens },
    ];
    for (let outer = task.owner; outer; outer = outer.owner) {
      if (outer.budget) limits.push({ scope: RUN, ...outer.budget });
    }
    for (;;) {
      if (!task.open) throw cancelled();
      const admission = history.spending.admit(bound, limits);
      if (admission.wait) {
        await new Promise<void>((resolve) => this.waiting.push(resolve));
        continue;
      }
      const { hold, outputTokens } = admission;
      const { provider, model, operation, offered } = bound;
      const estimate = estimateWithin(bound, outputTokens);
      const callId = newId('call');
      const scopes = [...new Set(limits.map(({ scope }) => scope))];
      const [callees, underCap] = [calleesOf(task), shares.length > 0 || undefined];
      const call = { callId, provider, model, operation, scopes, hold, estimate, offered, callees, underCap };
      history.add('reserved', task.address, call);
      for (const statement of insertHolds(lease.run.workspaceId, callId, shares, HOLD_PATIENCE_MS))
        lease.attach(statement);
      await lease.sync();
      const began = performance.now();
      const settle: Reservation['settle'] = (outcome, failed, guess) => {
        if (failed && task.open) lease.attach(countFailedCall(this.payer, bound));
        this.settle(callId, outcome, Math.round(performance.now() - began), guess);
      };
      if (task.open) return { outputTokens, settle };
      this.settle(callId, 'refused', null);
    }
  }

  /** The ledger and the caps follow the journal, in the same commit. */
  private settle(
    callId: string,
    outcome: Charge | 'refused' | 'lost',
    durationMs: number | null,
    guess?: Charge,
  ): void {
    const { history, lease, payer } = this;
    const call = history.calls.get(callId);
    if (!call) return;
    const estimated = outcome === 'lost';
    const charge = outcome === 'refused' ? null : estimated ? (guess ?? call.estimate) : outcome;
    history.add('settled', call.address, { callId, charge, estimated });
    const scopes = scopesOf(payer, call);
    if (charge) {
      const entry = enterCall(payer, { step: call.address, charge, estimated, durationMs, time: Date.now(), ...call });
      const spent = countSpent(payer.workspaceId, scopes, charge, estimated ? call.hold : undefined);
      for (const statement of [...entry, ...spent]) lease.attach(statement);
    }
    if (call.underCap) {
      lease.attach(deleteHolds(callId));
      // If the lease is lost, whoever has the run next settles the call.
      lease.sync().then(
        () => this.caps.settled(payer, scopes),
        () => {},
      );
    }
    lease.touch();
    for (const wake of this.waiting.splice(0)) wake();
  }
}
