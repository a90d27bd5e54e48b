import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { prefixOf } from '@/lib/engine/address';
import { fieldOf } from '@/lib/json';
import type { RunView, StepState } from '@/lib/services/runs/schema';
import { Can } from '../accounts/can';
import { ErrorState, Skeleton } from '../ui/states';
import { CallValues, RoundValues } from './agent-rounds';
import { callsOf } from './calls';
import { combine } from './facts';
import { FailureNotice } from './failure-notice';
import { type Rerun, RerunButtons, RerunDialog } from './rerun';
import { stepAddressOf } from './selection';
import { FactsLine, StepDetail } from './step-detail';
import { passKey } from './step-tree';
import { isBuiltIn } from './triggers';
import type { LiveRun } from './use-run';
import { useStep } from './use-step';
import { ValueView } from './value-view';

interface PartProps {
  runId: string;
  address: string;
  holder: StepState;
}

function AgentPart({ runId, address, holder }: PartProps) {
  const { data, error, refetch } = useStep(runId, holder.address, holder);
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  const call = callsOf(holder).find((call) => call.address === address);
  if (call) {
    return (
      <>
        <FactsLine facts={{ ...call, status: call.state, usage: null }} remarks={[call.name, call.remark]} />
        <CallValues call={call} rounds={data.step?.rounds} />
      </>
    );
  }
  const round = data.step?.rounds?.[Number(passKey(address)) - 1];
  if (!round) return <p className="text-muted">The agent has no such round.</p>;
  return (
    <>
      <FactsLine facts={{ ...round, status: 'succeeded' }} remarks={[round.model]} />
      <RoundValues round={round} />
    </>
  );
}

function LoopPass({ runId, address, holder, steps }: PartProps & Pick<LiveRun, 'steps'>) {
  const inner = [...steps.values()].filter((step) => prefixOf(step.address) === `${address}/`);
  const first = useStep(runId, inner[0]?.address, inner[0]).data?.step;
  const results = fieldOf(useStep(runId, holder.address, holder).data?.step?.output, 'items');
  const failure = inner.find(({ error, port }) => error && port === null)?.error;
  if (inner.length === 0) return <p className="text-muted">The loop has no such item.</p>;
  return (
    <>
      <FactsLine facts={combine(inner)} />
      {failure && <FailureNotice failure={failure} />}
      {first ? <ValueView label="Item" value={first.input} /> : <Skeleton rows={2} />}
      {Array.isArray(results) && !failure && <ValueView label="Result" value={results[Number(passKey(address))]} />}
    </>
  );
}

interface SelectedStepProps extends Pick<LiveRun, 'steps' | 'tokens'> {
  run: RunView;
  address: string;
}

/** Whatever a row of the timeline stands for: a step, a loop's pass, or an agent's round or tool call. */
export function SelectedStep({ run, address, steps, tokens }: SelectedStepProps) {
  const router = useRouter();
  const [rerun, setRerun] = useState<Rerun>();
  const state = steps.get(address);
  const holder = state ? undefined : steps.get(stepAddressOf(address));
  const part = holder && { runId: run.id, address, holder };
  return (
    <section aria-label="Selected step" className="grid grid-cols-1 gap-3">
      <div className="flex min-h-7 flex-wrap items-center gap-2">
        <h2 className="wrap-anywhere min-w-24 flex-1 font-semibold">
          <span className="sr-only">Step </span>
          <code>{address}</code>
        </h2>
        {(state ?? holder) && run.endedAt && !isBuiltIn(run.trigger) && (
          <Can right="edit">
            <RerunButtons address={address} steps={steps} onChoose={setRerun} />
          </Can>
        )}
      </div>
      {!part && <StepDetail runId={run.id} address={address} state={state} streamed={tokens.get(address)} />}
      {part && (holder.rounds ? <AgentPart {...part} /> : <LoopPass {...part} steps={steps} />)}
      {rerun && (
        <RerunDialog
          run={run}
          rerun={rerun}
          onStarted={({ id }) => router.push(`/runs/${id}`)}
          onClose={() => setRerun(undefined)}
        />
      )}
    </section>
  );
}
