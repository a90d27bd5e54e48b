import {
  type Bound,
  type Budget,
  type Charge,
  estimateWithin,
  type Meter,
  type Reservation,
  Spending,
} from '@/lib/engine/spending';
import type { Sql, Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { Caps } from '../caps';
import { countSpent, deleteHolds, insertHolds, type Share, scopesOf } from '../caps/books';
import { countFailedCall, enterCall, type Payer, withdrawCall } from '../usage/ledger';
import { withSumsMerged } from '../usage/sums';

const WHOLE = [''];
/** After a crash nobody settles such a call, so others do not wait long for it. */
const HOLD_PATIENCE_MS = 60_000;

/** What calls outside any run are for, and the API key that asked for them, if one did. */
export interface Errand {
  purpose: string;
  source?: string | undefined;
}

/**
 * Meters calls that belong to no run. Each is in the ledger as an estimate before it is sent, so a crash loses none,
 * and is corrected by the time the meter resolves. A budget bounds the total of `work`'s calls.
 */
export function createMeter(workspaceId: string, sql: Sql, caps: Caps, checkPaid: () => Promise<void>) {
  const write = (statements: Statement[]) => sql.transact(withSumsMerged(statements));

  return async function withMeter<Result>({ purpose, source }: Errand, work: (meter: Meter) => Promise<Result>) {
    const payer: Payer = { workspaceId, workflowId: null, runId: null, trigger: null, source: source ?? null };
    const spending = new Spending();
    const waiting: (() => void)[] = [];
    const corrections: Promise<void>[] = [];

    async function reserve(bound: Bound, budget: Budget, shares: Share[]): Promise<Reservation> {
      const admission = spending.admit(bound, [{ scope: '', ...budget }]);
      if (admission.wait)
        return new Promise<void>((wake) => waiting.push(wake)).then(() => reserve(bound, budget, shares));

      const { hold, outputTokens } = admission;
      const callId = newId('call');
      const estimate = estimateWithin(bound, outputTokens);
      const guess = {
        ...bound,
        callId,
        step: purpose,
        charge: estimate,
        estimated: true,
        durationMs: null,
        time: Date.now(),
      };
      function release(charge: Charge | null, estimated: boolean): void {
        spending.settle(WHOLE, hold, charge, estimated);
        for (const wake of waiting.splice(0)) wake();
      }

      spending.hold(WHOLE, hold);
      await write([...enterCall(payer, guess), ...insertHolds(workspaceId, callId, shares, HOLD_PATIENCE_MS)]).catch(
        (error) => {
          release(null, false);
          throw error;
        },
      );
      const began = performance.now();

      function settle(outcome: Charge | 'refused' | 'lost', failed?: boolean, likely = estimate): void {
        const estimated = outcome === 'lost';
        const charge = outcome === 'refused' ? null : estimated ? likely : outcome;
        release(charge, estimated);
        const scopes = scopesOf(payer, bound);
        const statements = [...withdrawCall(payer, guess), deleteHolds(callId)];
        if (failed) statements.push(countFailedCall(payer, bound));
        if (charge) {
          const durationMs = Math.round(performance.now() - began);
          statements.push(...enterCall(payer, { ...guess, charge, estimated, durationMs }));
          statements.push(...countSpent(workspaceId, scopes, charge, estimated ? hold : undefined));
        }
        const correction = write(statements).then(() => caps.settled(payer, scopes));
        // Its failure is thrown when the work is done.
        correction.catch(() => {});
        corrections.push(correction);
      }
      return { outputTokens, settle };
    }

    try {
      return await work({
        async reserve(bound, budget) {
          if (bound.offered) await checkPaid();
          return caps.admit(payer, bound, { check() {}, reserve: (fitted, shares) => reserve(fitted, budget, shares) });
        },
      });
    } finally {
      await Promise.all(corrections);
    }
  };
}

export type WithMeter = ReturnType<typeof createMeter>;
