import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { RunStatus, RunView, Trigger } from './schema';

export const toIso = (time: number) => new Date(time).toISOString();

export function toUsage(totalTokens: number, costNanos: number | null): RunView['usage'] {
  return { totalTokens, costUsd: costNanos === null ? null : costNanos / NANOS_PER_DOLLAR };
}

export interface RunOrigin {
  id: string;
  workflowId: string;
  versionId: string;
  trigger: Trigger;
  createdAt: number;
}

export interface RunProgress extends Pick<RunView, 'output' | 'error'> {
  status: RunStatus;
  totalTokens: number;
  costNanos: number | null;
  endedAt: number | null;
}

export function toRunView(
  { id, workflowId, versionId, trigger, createdAt }: RunOrigin,
  progress: RunProgress,
): RunView {
  const { status, output, error, totalTokens, costNanos, endedAt } = progress;
  return {
    id,
    workflowId,
    versionId,
    trigger,
    status,
    output,
    error,
    usage: toUsage(totalTokens, costNanos),
    createdAt: toIso(createdAt),
    endedAt: endedAt === null ? null : toIso(endedAt),
  };
}
