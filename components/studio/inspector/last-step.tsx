import { FlaskConical, Pencil, Pin, PinOff, StepForward } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useAction } from '@/components/api/queries';
import { postRerun, type Rerun, RerunButtons } from '@/components/runs/rerun';
import { tellingPass } from '@/components/runs/selection';
import { StepDetail } from '@/components/runs/step-detail';
import { useRun } from '@/components/runs/use-run';
import { useStep } from '@/components/runs/use-step';
import { ValueView } from '@/components/runs/value-view';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/input';
import { EmptyState, Notice, Skeleton } from '@/components/ui/states';
import { findNode } from '@/lib/graph/editing/nodes';
import type { WorkflowNode } from '@/lib/graph/workflow';
import type { StepState } from '@/lib/services/runs/schema';
import { PinDialog } from '../dock/pin-dialog';
import { canPin, pinOf, runStep, setPin, startOnCanvas } from '../dock/step-actions';
import { ownSteps } from '../state/activity';
import { useSession, useStudio } from '../state/context';
import { useLastRunId } from '../state/test-run';

const MOST_PASSES = 200;

function PassChoice({
  passes,
  value,
  onChange,
}: {
  passes: StepState[];
  value: string;
  onChange(address: string): void;
}) {
  const failed = passes.filter(({ status }) => status === 'failed');
  return (
    <Select aria-label="Pass" value={value} onChange={({ target }) => onChange(target.value)}>
      {[...new Set([...failed.slice(0, MOST_PASSES), ...passes.slice(-MOST_PASSES)])].map((pass) => (
        <option key={pass.address} value={pass.address}>
          {pass.address} · {pass.status}
        </option>
      ))}
    </Select>
  );
}

/** `found` is what the step last gave, if anything. */
function PinButtons({ node, found }: { node: WorkflowNode; found: WorkflowNode['pin'] }) {
  const session = useSession();
  const [editing, setEditing] = useState(false);
  const toggle = useAction(async () => setPin(session, node.id, node.pin ? undefined : found));
  return (
    <>
      {(node.pin ?? found) && (
        <Button size="sm" icon={node.pin ? PinOff : Pin} onClick={() => toggle.mutate()}>
          {node.pin ? 'Unpin' : 'Pin output'}
        </Button>
      )}
      <Button size="sm" icon={Pencil} onClick={() => setEditing(true)}>
        {(node.pin ?? found) ? 'Edit output' : 'Write an output'}
      </Button>
      {editing && <PinDialog node={node} pin={node.pin ?? found} onClose={() => setEditing(false)} />}
    </>
  );
}

/** What a node got and gave in the last run, pass by pass, and the ways to run it again. */
export function LastStep({ node: id }: { node: string }) {
  const session = useSession();
  const node = useStudio(({ file }) => findNode(file, id));
  const runId = useLastRunId();
  const { run, steps, tokens, error } = useRun(runId);
  const [chosen, setChosen] = useState<string>();
  const passes = useMemo(
    () => ownSteps(session.store.getState().file, steps.values()).filter((step) => step.node === id),
    [session, steps, id],
  );
  const state = passes.find(({ address }) => address === chosen) ?? tellingPass(passes);
  const step = useStep(runId ?? '', state?.address, state).data?.step;
  const start = useAction(
    async (rerun: Rerun | undefined) =>
      rerun && runId ? startOnCanvas(session, () => postRerun(runId, rerun, true)) : runStep(session, id, runId),
    { inlineError: true },
  );
  if (!node) return null;
  return (
    <div className="grid grid-cols-1 gap-3 p-4">
      <div className="flex flex-wrap gap-1.5">
        <Button
          size="sm"
          variant="primary"
          icon={StepForward}
          busy={start.isPending}
          onClick={() => start.mutate(undefined)}
        >
          Run this step
        </Button>
        {state && run?.endedAt && (
          <RerunButtons address={state.address} steps={steps} disabled={start.isPending} onChoose={start.mutate} />
        )}
        {canPin(node) && <PinButtons node={node} found={step && step.port !== null ? pinOf(step) : undefined} />}
      </div>
      {start.error && <Notice>{start.error.message}</Notice>}
      {node.pin && (
        <div className="grid grid-cols-1 gap-1.5 rounded-lg bg-accent-soft p-1.5">
          <ValueView label="Pinned output" value={node.pin.output} />
          <p className="px-1.5 text-muted text-xs">
            Test runs take this{node.pin.port && ` and leave by “${node.pin.port}”`}, in place of running the step.
          </p>
        </div>
      )}
      {state && passes.length > 1 && <PassChoice passes={passes} value={state.address} onChange={setChosen} />}
      {error && <Notice tone="warning">{error.message}</Notice>}
      {runId && state && (
        <StepDetail runId={runId} address={state.address} state={state} streamed={tokens.get(state.address)} />
      )}
      {runId && !run && !error && <Skeleton />}
      {!state && !node.pin && (!runId || run) && (
        <EmptyState
          icon={FlaskConical}
          title={run ? (run.endedAt ? 'Not in the last run' : 'Not reached yet') : 'No run yet'}
        >
          Run this step, or test the workflow, to see what it gets and gives.
        </EmptyState>
      )}
    </div>
  );
}
