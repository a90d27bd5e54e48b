'use client';

import { useEffect } from 'react';
import type { StepState, StepView } from '@/lib/services/runs/schema';
import { useApi } from '../api/queries';
import { formatCost, formatCount, formatDateTime, formatDuration } from '../format';
import { StatusBadge } from '../ui/badge';
import { ErrorState, Skeleton } from '../ui/states';
import { FailureNotice } from './failure-notice';
import type { Streamed } from './use-run';
import { ValueView } from './value-view';

const PROGRESS = ['status', 'attempts', 'durationMs'] as const;

interface StepDetailProps {
  runId: string;
  address: string;
  /** The step as `useRun` has it. Its values are read again whenever it changes. */
  state?: StepState | undefined;
  streamed?: Streamed | undefined;
}

export function useStep(runId: string, address: string | undefined) {
  return useApi<{ items: StepView[] }>(`/runs/${runId}/steps`, { search: { address }, enabled: address !== undefined });
}

export function StepDetail({ runId, address, state, streamed }: StepDetailProps) {
  const { data, error, refetch } = useStep(runId, address);
  const step = data?.items[0];
  const outdated = data && state && PROGRESS.some((fact) => state[fact] !== step?.[fact]) && state;
  useEffect(() => {
    if (outdated) refetch();
  }, [outdated, refetch]);

  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  if (!step) return <p className="text-muted">This step has not run.</p>;
  const { status, port, attempts, durationMs, usage, startedAt } = state ?? step;
  const facts = [
    durationMs !== null && formatDuration(durationMs),
    usage && formatCount(usage.totalTokens, 'token'),
    usage && formatCost(usage.costUsd),
    attempts > 1 && formatCount(attempts, 'attempt'),
    port && port !== 'out' && `left by “${port}”`,
  ];
  return (
    <div key={address} className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted tabular-nums">
        <StatusBadge status={status} />
        <span className="flex-1">{facts.filter(Boolean).join(' · ')}</span>
        <time dateTime={startedAt} className="text-faint text-xs">
          {formatDateTime(startedAt)}
        </time>
      </div>
      {step.error && <FailureNotice failure={step.error} />}
      <ValueView label="Input" value={step.input} />
      {step.status === 'running' && streamed?.reasoning && (
        <ValueView label="Reasoning so far" value={streamed.reasoning} />
      )}
      {step.status === 'running' && streamed?.reply && <ValueView label="Reply so far" value={streamed.reply} />}
      {(step.status === 'succeeded' || step.port !== null) && <ValueView label="Output" value={step.output} />}
      {Object.keys(step.details).length > 0 && <ValueView label="Details" value={step.details} />}
    </div>
  );
}
