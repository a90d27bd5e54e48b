'use client';

import type { ComponentProps } from 'react';
import type { ConsoleEntry, StepState } from '@/lib/services/runs/schema';
import { formatCount, formatDateTime } from '../format';
import { Citations } from '../knowledge/citations';
import { StatusBadge } from '../ui/badge';
import { ErrorState, Skeleton } from '../ui/states';
import { AgentRounds } from './agent-rounds';
import { Printed } from './console';
import { FactList } from './fact-list';
import type { Facts } from './facts';
import { FailureNotice } from './failure-notice';
import { OriginBadge } from './origin-badge';
import type { Streamed } from './use-run';
import { useStep } from './use-step';
import { ValueView } from './value-view';

interface FactsLineProps extends Pick<ComponentProps<typeof FactList>, 'remarks'> {
  facts: Facts & Partial<Pick<StepState, 'origin'>>;
}

export function FactsLine({ facts: { origin = 'ran', ...facts }, remarks }: FactsLineProps) {
  return (
    <div
      title={facts.startedAt ? `Began ${formatDateTime(facts.startedAt)}` : undefined}
      className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted tabular-nums"
    >
      <StatusBadge status={facts.status} />
      <OriginBadge origin={origin} />
      <FactList {...(origin === 'ran' && facts)} remarks={remarks} />
    </div>
  );
}

interface StepDetailProps {
  runId: string;
  address: string;
  /** The step as `useRun` has it. Its values are read again whenever it changes. */
  state?: StepState | undefined;
  streamed?: Streamed | undefined;
}

export function StepDetail({ runId, address, state, streamed }: StepDetailProps) {
  const { data, error, refetch } = useStep(runId, address, state);
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  const { step } = data;
  if (!step) return <p className="text-muted">This step has not run.</p>;
  const { port, attempts } = state ?? step;
  const remarks = [attempts > 1 && formatCount(attempts, 'attempt'), port && port !== 'out' && `left by “${port}”`];
  const { console: printed, rounds: _, ...details } = step.details;
  return (
    <div key={address} className="grid grid-cols-1 gap-3">
      <FactsLine facts={state ?? step} remarks={remarks} />
      {step.error && <FailureNotice failure={step.error} />}
      <ValueView label="Input" value={step.input} />
      {step.rounds && <AgentRounds step={step} />}
      {step.status === 'running' && streamed?.reasoning && (
        <ValueView label="Reasoning so far" value={streamed.reasoning} />
      )}
      {step.status === 'running' && streamed?.reply && <ValueView label="Reply so far" value={streamed.reply} />}
      <Citations output={step.output} />
      {(step.status === 'succeeded' || step.port !== null) && <ValueView label="Output" value={step.output} />}
      {Array.isArray(printed) && typeof printed[0] === 'string' && (
        <section aria-label="Printed" className="rounded-lg border bg-surface px-3 py-2">
          <p className="mb-1 font-medium">Printed</p>
          <Printed lines={printed as ConsoleEntry['lines']} />
        </section>
      )}
      {Object.keys(details).length > 0 && <ValueView label="Details" value={details} />}
    </div>
  );
}
