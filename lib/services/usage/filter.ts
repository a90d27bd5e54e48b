import type { Param } from '@/lib/platform/database';
import { daysOf, NONE, type UsageFilter } from './schema';

const OF_RUNS = ['workflowId', 'trigger', 'source'] as const;
const OF_CALLS = [...OF_RUNS, 'provider', 'model'] as const;

export interface Condition {
  sql: string;
  params: Param[];
}

/** All of a filter but its days. It fits the ledger, where what is absent is null, and the sums, where it is ''. */
export function narrowedBy(filter: UsageFilter, workspaceId: string): Condition {
  const columns = OF_CALLS.filter((column) => filter[column] !== undefined);
  const wanted = (column: (typeof OF_CALLS)[number]) =>
    filter[column] === NONE && OF_RUNS.some((one) => one === column) ? '' : (filter[column] ?? '');
  return {
    sql: ['"workspaceId" = ?', ...columns.map((column) => `COALESCE("${column}", '') = ?`)].join(' AND '),
    params: [workspaceId, ...columns.map(wanted)],
  };
}

/** For the daily sums. */
export function sumsWithin(filter: UsageFilter, workspaceId: string): Condition {
  const { from, to } = daysOf(filter);
  const { sql, params } = narrowedBy(filter, workspaceId);
  return { sql: `${sql} AND "day" >= ? AND "day" <= ?`, params: [...params, from, to] };
}

/** Runs have no model. */
export const concernsRuns = ({ provider, model }: UsageFilter) => provider === undefined && model === undefined;
