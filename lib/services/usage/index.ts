import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Store } from '../store';
import { dayOf, monthAround } from './days';
import type { UsageView } from './schema';

const TOTALS = `SUM("inputTokens") + SUM("outputTokens") AS "tokens", SUM("costNanos") AS "nanos",
  SUM("unpriced") AS "unpriced"`;

export function createUsage(store: Store) {
  return {
    async thisMonth(): Promise<UsageView> {
      const { start } = monthAround(Date.now());
      const total = <Row>(table: string, columns: string) =>
        store.select<Row>(table, columns, '"day" >= ?', [dayOf(start)]);

      const [[runs], [calls]] = await Promise.all([
        total<{ count: number | null }>('RunDay', 'SUM("runs") AS "count"'),
        total<{ tokens: number | null; nanos: number | null; unpriced: number | null }>('CallDay', TOTALS),
      ]);
      return {
        since: new Date(start).toISOString(),
        runs: runs?.count ?? 0,
        totalTokens: calls?.tokens ?? 0,
        costUsd: calls?.unpriced ? null : (calls?.nanos ?? 0) / NANOS_PER_DOLLAR,
      };
    },
  };
}
