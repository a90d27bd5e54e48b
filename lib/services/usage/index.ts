import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Store } from '../store';
import type { UsageView } from './schema';

const TOTALS = `SUM("inputTokens") + SUM("outputTokens") AS "tokens", SUM("costNanos") AS "nanos",
  COUNT(*) - COUNT("costNanos") AS "unpriced"`;

export function createUsage(store: Store) {
  return {
    async thisMonth(): Promise<UsageView> {
      const now = new Date();
      const since = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth()));
      const total = <Row>(table: string, columns: string) =>
        store.select<Row>(table, columns, '"createdAt" >= ?', [since]);

      const [[runs], [ledger]] = await Promise.all([
        total<{ count: number }>('Run', 'COUNT(*) AS "count"'),
        total<{ tokens: number | null; nanos: number | null; unpriced: number }>('LedgerEntry', TOTALS),
      ]);
      return {
        since: since.toISOString(),
        runs: runs?.count ?? 0,
        totalTokens: ledger?.tokens ?? 0,
        costUsd: ledger?.unpriced ? null : (ledger?.nanos ?? 0) / NANOS_PER_DOLLAR,
      };
    },
  };
}
