import { type Charge, type Meter, Spending } from '@/lib/engine/spending';
import { newId } from '@/lib/platform/ids';
import type { Store } from '../store';

const WHOLE = [''];

/**
 * Meters calls that belong to no run. Each is in the ledger as an estimate before it is sent, so a crash loses none,
 * and is corrected by the time this resolves. A budget bounds the total of `work`'s calls.
 */
export async function withMeter<Result>(store: Store, purpose: string, work: (meter: Meter) => Promise<Result>) {
  const spending = new Spending();
  const waiting: (() => void)[] = [];
  const outcomes = new Map<string, Charge | 'refused'>();

  const reserve: Meter['reserve'] = async (bound, budget) => {
    const admission = spending.admit(bound, [{ scope: '', ...budget }]);
    if (admission.wait) return new Promise<void>((wake) => waiting.push(wake)).then(() => reserve(bound, budget));

    const { provider, model, estimate } = bound;
    const id = newId('call');
    function settle(outcome: Charge | 'refused' | 'lost') {
      const charge = outcome === 'lost' ? estimate : outcome === 'refused' ? null : outcome;
      spending.settle(WHOLE, hold, charge, outcome === 'lost');
      if (outcome !== 'lost') outcomes.set(id, outcome);
      for (const wake of waiting.splice(0)) wake();
    }

    const { hold, outputTokens } = admission;
    spending.hold(WHOLE, hold);
    const row = { id, workspaceId: store.workspaceId, step: purpose, provider, model, createdAt: new Date() };
    try {
      await store.write(({ ledgerEntry }) => ledgerEntry.create({ data: { ...row, ...estimate, estimated: true } }));
    } catch (error) {
      settle('refused');
      throw error;
    }
    return { outputTokens, settle };
  };

  try {
    return await work({ reserve });
  } finally {
    await store.write(async ({ ledgerEntry }) => {
      for (const [id, outcome] of outcomes) {
        if (outcome === 'refused') await ledgerEntry.deleteMany({ where: { id } });
        else await ledgerEntry.updateMany({ where: { id }, data: { ...outcome, estimated: false } });
      }
    });
  }
}
