import { useMemo, useState } from 'react';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { RunView, StepState } from '@/lib/services/runs/schema';
import { useNow } from '../ui/time';
import { StepDetail } from './step-detail';
import { Timeline } from './timeline';
import type { LiveRun } from './use-run';

/** Where a reader would look first: the innermost failure of a failed run, else the last step at the top level. */
function mostTelling(steps: Iterable<StepState>, runFailed: boolean): string | undefined {
  let failure: string | undefined;
  let last: string | undefined;
  for (const { address, status, port } of steps) {
    if (!address.includes('/')) last = address;
    const isInside = failure
      ? address.startsWith(`${failure}[`) || address.startsWith(`${failure}/`)
      : address === last;
    if (runFailed && status === 'failed' && port === null && isInside) failure = address;
  }
  return failure ?? last;
}

interface RunStepsProps extends Pick<LiveRun, 'steps' | 'tokens'> {
  run: RunView;
  file: WorkflowFile | undefined;
}

export function RunSteps({ run, file, steps, tokens }: RunStepsProps) {
  const [chosen, setChosen] = useState<string>();
  const suggested = useMemo(() => mostTelling(steps.values(), run.status === 'failed'), [steps, run.status]);
  const nodes = useMemo(() => new Map(file?.nodes.map((node) => [node.id, node])), [file]);
  const now = useNow(!run.endedAt && 1000);
  const span = { from: Date.parse(run.createdAt), to: run.endedAt ? Date.parse(run.endedAt) : now };
  const address = chosen ?? suggested;
  if (!address) return <p className="text-muted">No step has started.</p>;
  return (
    <div className="mt-2 grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
      <section className="lg:sticky lg:top-4">
        <h2 className="mb-2 font-semibold">Timeline</h2>
        <Timeline steps={steps} nodes={nodes} span={span} selected={address} onSelect={setChosen} />
      </section>
      <section aria-label="Selected step">
        <h2 className="wrap-anywhere mb-2 font-semibold">
          Step <code className="ml-1 font-normal text-muted">{address}</code>
        </h2>
        <div className="rounded-lg border bg-sunken p-3">
          <StepDetail runId={run.id} address={address} state={steps.get(address)} streamed={tokens.get(address)} />
        </div>
      </section>
    </div>
  );
}
