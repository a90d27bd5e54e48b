import { type Budget, NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import type { Statement } from '@/lib/platform/database';
import type { StoreRow } from '../stores';

export interface Used {
  totalTokens: number;
  costNanos: number | null;
}

const thisMonth = () => new Date().toISOString().slice(0, 7);

export const usageOf = ({ totalTokens, costNanos }: Used) => ({
  totalTokens,
  costUsd: costNanos === null ? null : costNanos / NANOS_PER_DOLLAR,
});

export const hasBudget = ({ settings: { budget } }: StoreRow) => Boolean(budget.usd ?? budget.tokens);

/** By the runs that have ended this month. */
export function spentBy({ spentIn, spentTokens, spentNanos, unpriced }: StoreRow) {
  return spentIn === thisMonth()
    ? { spentTokens, spentNanos, unpriced }
    : { spentTokens: 0, spentNanos: 0, unpriced: 0 };
}

/** For the store's one run. Since no other is under way, all that is left is its own. */
export function budgetLeft(store: StoreRow): Budget {
  const { usd, tokens } = store.settings.budget;
  const { spentTokens, spentNanos } = spentBy(store);
  return {
    budgetUsd: usd === undefined ? undefined : Math.max(0, usd - spentNanos / NANOS_PER_DOLLAR),
    budgetTokens: tokens === undefined ? undefined : Math.max(0, tokens - spentTokens),
  };
}

export function addSpent(storeId: string, { totalTokens, costNanos }: Used): Statement {
  const month = thisMonth();
  const add = (column: string) => `"${column}" = CASE WHEN "spentIn" = ? THEN "${column}" ELSE 0 END + ?`;
  return {
    sql: `UPDATE "KnowledgeStore" SET ${add('spentTokens')}, ${add('spentNanos')}, ${add('unpriced')}, "spentIn" = ?
      WHERE "id" = ?`,
    params: [month, totalTokens, month, costNanos ?? 0, month, costNanos === null ? 1 : 0, month, storeId],
  };
}

/** The gate speaks of a run and its nodes. People know this budget as the store's. */
export function inStoreTerms(error: unknown, { name, modelName, settings: { budget } }: StoreRow): never {
  const amount = [budget.usd && `$${budget.usd}`, budget.tokens && `${budget.tokens} tokens`].filter(Boolean);
  const messages: Record<string, string> = {
    BUDGET_EXCEEDED: `The next call could pass the budget of "${name}", which is ${amount.join(' and ')} a month. Raise it and retry: what was embedded is not paid for again.`,
    PRICE_UNKNOWN: `A dollar budget cannot be kept, because the price of "${modelName}" is unknown. Give the store's model a price, or use a token budget.`,
  };
  const message = error instanceof MillraceError && messages[error.code];
  throw message ? new MillraceError(error.code, message) : error;
}
