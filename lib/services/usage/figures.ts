import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Sql } from '@/lib/platform/database';
import { concernsRuns, sumsWithin } from './filter';
import { CALL_COUNTS, RUN_COUNTS } from './ledger';
import type { Figures, UsageFilter } from './schema';

type Counts = Partial<Record<(typeof CALL_COUNTS)[number] | (typeof RUN_COUNTS)[number], number>>;
type Dimension = 'day' | 'workflowId' | 'trigger' | 'source' | 'provider' | 'model';

const mean = (total = 0, count = 0) => (count > 0 ? total / count : null);

export function figuresOf(counts: Counts, withRuns: boolean): Figures {
  const { runs = 0, failed = 0, calls = 0, failedCalls = 0, inputTokens = 0, outputTokens = 0, unpriced = 0 } = counts;
  const pricedUsd = (counts.costNanos ?? 0) / NANOS_PER_DOLLAR;
  return {
    ...{ runs: withRuns ? runs : null, failedRuns: withRuns ? failed : null, runMs: mean(counts.workMs, runs) },
    ...{ calls, failedCalls, callMs: mean(counts.durationMs, counts.timed), inputTokens, outputTokens },
    ...{ costUsd: unpriced > 0 ? null : pricedUsd, pricedUsd, unpricedCalls: unpriced },
  };
}

/** The figures of each group that has any. With no dimension, there is exactly one. */
export async function figuresBy<By extends Dimension>(sql: Sql, workspaceId: string, filter: UsageFilter, by: By[]) {
  type Row = Record<By, string> & Counts;
  const where = sumsWithin(filter, workspaceId);
  const keys = by.map((name) => `"${name}"`);
  function sum(table: string, counts: readonly string[]): Promise<Row[]> {
    const columns = [...keys, ...counts.map((name) => `COALESCE(SUM("${name}"), 0) AS "${name}"`)];
    const grouping = keys.length > 0 ? `GROUP BY ${keys.join(', ')}` : '';
    return sql.query(`SELECT ${columns.join(', ')} FROM "${table}" WHERE ${where.sql} ${grouping}`, where.params);
  }

  const withRuns = concernsRuns(filter) && !by.some((name) => name === 'model');
  const rows = await Promise.all([sum('CallDay', CALL_COUNTS), withRuns ? sum('RunDay', RUN_COUNTS) : []]);
  const groups = new Map<string, Row>();
  for (const row of rows.flat()) {
    const key = by.map((name) => row[name]).join('\0');
    groups.set(key, { ...groups.get(key), ...row });
  }
  return [...groups.values()].map((row) => ({ key: row as Record<By, string>, figures: figuresOf(row, withRuns) }));
}
