import { MillraceError } from '@/lib/errors';

export const NANOS_PER_DOLLAR = 1e9;

/** Money is counted in whole billionths of a dollar. A null cost is one whose price is unknown. */
export interface Charge {
  inputTokens: number;
  outputTokens: number;
  costNanos: number | null;
}

export function addCharges(total: Charge | undefined, charge: Charge): Charge {
  if (!total) return charge;
  return {
    inputTokens: total.inputTokens + charge.inputTokens,
    outputTokens: total.outputTokens + charge.outputTokens,
    costNanos: total.costNanos === null || charge.costNanos === null ? null : total.costNanos + charge.costNanos,
  };
}

export interface Budget {
  budgetUsd?: number | undefined;
  budgetTokens?: number | undefined;
}

/** What a call is for, where that is not chat. Traces name it so. */
export type Operation = 'embeddings' | 'rerank' | 'generate_content';

/** The most that one call to a provider can use. */
export interface Bound {
  provider: string;
  model: string;
  operation?: Operation;
  /** The call is made on the operator's key, and `price` is the operator's. */
  offered?: boolean | undefined;
  /** Never less than the provider will count. */
  inputTokens: number;
  /** The output cap to ask for where a budget applies; less is granted when less is left. 0 for a call with no such cap. */
  outputTokens: number;
  /** Whether the cap is sent when no budget applies, too. Otherwise that call's output is unbounded. */
  capped: boolean;
  /** The highest rates that can apply. Null when the price is unknown. */
  price: { fixedNanos: number; inputTokenNanos: number; outputTokenNanos: number } | null;
  /** What the ledger gets if the provider's own count never arrives. */
  estimate: Charge;
}

/** What a call in flight keeps from other calls. Null is without bound. */
export interface Hold {
  tokens: number | null;
  nanos: number | null;
}

/** A budget with the address prefix whose calls count against it; '' is the whole run. */
export interface Limit extends Budget {
  scope: string;
}

export type Admission = { wait: true } | { wait: false; outputTokens: number | undefined; hold: Hold };

class Account {
  tokens = 0;
  nanos = 0;
  readonly holds = new Set<Hold>();

  room({ budgetTokens, budgetUsd }: Budget, bound: Bound): number {
    const left = {
      tokens: budgetTokens === undefined ? Number.POSITIVE_INFINITY : budgetTokens - this.tokens,
      nanos: budgetUsd === undefined ? Number.POSITIVE_INFINITY : Math.round(budgetUsd * NANOS_PER_DOLLAR) - this.nanos,
    };
    for (const hold of this.holds) {
      if (budgetTokens !== undefined) left.tokens -= hold.tokens ?? Number.POSITIVE_INFINITY;
      if (budgetUsd !== undefined) left.nanos -= hold.nanos ?? Number.POSITIVE_INFINITY;
    }
    return roomFor(bound, left);
  }
}

/** The output tokens that a call can have out of what is left. Negative when not even its input fits. */
export function roomFor({ inputTokens, price }: Bound, left: { tokens: number; nanos: number }): number {
  const byTokens = left.tokens - inputTokens;
  if (!price) return byTokens;
  const forOutput = left.nanos - costOf(price, inputTokens, 0);
  if (forOutput < 0) return -1;
  return price.outputTokenNanos === 0 ? byTokens : Math.min(byTokens, Math.floor(forOutput / price.outputTokenNanos));
}

/** A call whose output was capped below the estimate cannot have used all of it. */
export function estimateWithin({ estimate, price }: Bound, outputTokens = Number.POSITIVE_INFINITY): Charge {
  const excess = estimate.outputTokens - outputTokens;
  if (excess <= 0) return estimate;
  const saved = Math.floor(excess * (price?.outputTokenNanos ?? 0));
  return { ...estimate, outputTokens, costNanos: estimate.costNanos && Math.max(estimate.costNanos - saved, 0) };
}

function costOf(price: NonNullable<Bound['price']>, inputTokens: number, outputTokens: number): number {
  if (price.outputTokenNanos === 0) outputTokens = 0;
  return Math.ceil(price.fixedNanos + inputTokens * price.inputTokenNanos + outputTokens * price.outputTokenNanos);
}

export function holdFor({ inputTokens, price }: Bound, outputTokens = Number.POSITIVE_INFINITY): Hold {
  const bounded = (amount: number) => (Number.isFinite(amount) ? amount : null);
  return {
    tokens: bounded(inputTokens + outputTokens),
    nanos: price && bounded(costOf(price, inputTokens, outputTokens)),
  };
}

function exceeded({ budgetTokens, budgetUsd }: Budget, { tokens, nanos }: Account): MillraceError {
  const parts = [
    budgetTokens !== undefined && `${tokens} of ${budgetTokens} tokens`,
    budgetUsd !== undefined && `$${nanos / NANOS_PER_DOLLAR} of $${budgetUsd}`,
  ];
  const used = parts.filter(Boolean).join(' and ');
  return new MillraceError(
    'BUDGET_EXCEEDED',
    `The next call could pass the budget: ${used} are used. Raise it, or send less.`,
  );
}

/** What a run has spent and holds, and whether one more call fits its budgets. */
export class Spending {
  /** The ledger's totals. */
  totalTokens = 0;
  inputTokens = 0;
  costNanos: number | null = 0;
  private readonly accounts = new Map<string, Account>();

  /** A call that does not fit waits for those in flight; then it is capped to what is left; failing that, it is refused. */
  admit(bound: Bound, limits: Limit[]): Admission {
    const budgets = limits.filter(
      ({ budgetTokens, budgetUsd }) => budgetTokens !== undefined || budgetUsd !== undefined,
    );
    let granted = budgets.length > 0 || bound.capped ? bound.outputTokens : undefined;
    for (const limit of budgets) {
      if (limit.budgetUsd !== undefined && (!bound.price || this.costNanos === null)) throw priceUnknown(bound);
      const account = this.account(limit.scope);
      const room = account.room(limit, bound);
      if (room >= bound.outputTokens) continue;
      if (account.holds.size > 0) return { wait: true };
      if (room < 1) throw exceeded(limit, account);
      granted = Math.min(granted ?? room, room);
    }
    return { wait: false, outputTokens: granted, hold: holdFor(bound, granted) };
  }

  hold(scopes: string[], hold: Hold): void {
    for (const scope of scopes) this.account(scope).holds.add(hold);
  }

  /** Budgets count an estimated call at the most that it can have used. */
  settle(scopes: string[], hold: Hold, charge: Charge | null, estimated: boolean): void {
    const tokens = charge ? charge.inputTokens + charge.outputTokens : 0;
    const nanos = charge ? charge.costNanos : 0;
    this.totalTokens += tokens;
    this.inputTokens += charge?.inputTokens ?? 0;
    this.costNanos = this.costNanos === null || nanos === null ? null : this.costNanos + nanos;
    for (const account of scopes.map((scope) => this.account(scope))) {
      account.holds.delete(hold);
      account.tokens += (estimated ? hold.tokens : null) ?? tokens;
      account.nanos += (estimated ? hold.nanos : null) ?? nanos ?? 0;
    }
  }

  private account(scope: string): Account {
    const account = this.accounts.get(scope) ?? new Account();
    this.accounts.set(scope, account);
    return account;
  }
}

function priceUnknown({ model, price }: Bound): MillraceError {
  const which = price ? 'an earlier call in this run' : `"${model}"`;
  return new MillraceError(
    'PRICE_UNKNOWN',
    `A dollar budget cannot be kept, because the price of ${which} is unknown. Set Price on its AI Model node, or use a token budget.`,
  );
}

/** The one gate that every call to a provider passes. */
export interface Meter {
  /** Resolves once the reservation is on disk. Each must be settled exactly once. */
  reserve(bound: Bound, budget: Budget): Promise<Reservation>;
}

export interface Reservation {
  /** The output cap to send, if any. */
  outputTokens: number | undefined;
  /** The provider's count; `refused` if it did no work; `lost` if it may have, and gave no count. `guess` then replaces the estimate. */
  settle(charge: Charge | 'refused' | 'lost', failed?: boolean, guess?: Charge): void;
}
