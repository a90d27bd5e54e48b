import type { Trial } from '@/generated/sqlite/client';
import type { TrialView } from './schema';

export function toTrialView(row: Trial): TrialView {
  const { id, workflowId, version, model, error, total, done, passed, costNanos, durationMs } = row;
  return {
    ...{ id, workflowId, version, model, error, total, done, passed },
    kind: row.kind as TrialView['kind'],
    status: row.status as TrialView['status'],
    costUsd: costNanos === null ? null : Number(costNanos) / 1e9,
    meanMs: done === 0 ? null : Number(durationMs) / done,
    createdAt: row.createdAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}
