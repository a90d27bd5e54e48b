import clsx from 'clsx';
import { ArrowUpRight, Sparkles, Square, X } from 'lucide-react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { RunQuestions } from '@/components/approvals/run-questions';
import { Console, useConsoleContents } from '@/components/runs/console';
import { FactList } from '@/components/runs/fact-list';
import { durationOf } from '@/components/runs/facts';
import { FailureNotice } from '@/components/runs/failure-notice';
import { ValueView } from '@/components/runs/value-view';
import { StatusBadge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Notice, Skeleton } from '@/components/ui/states';
import { findNode } from '@/lib/graph/editing/nodes';
import type { RunView } from '@/lib/services/runs/schema';
import { askWhy, openCopilot } from '../copilot/open';
import { useSession, useStudio } from '../state/context';
import { useTestRun } from '../state/test-run';

export function RunFacts({ run }: { run: RunView }) {
  return (
    <span
      role="status"
      aria-label="Test run"
      className="flex min-w-0 items-center gap-2 text-muted text-xs tabular-nums"
    >
      <StatusBadge status={run.status} />
      <FactList durationMs={durationOf(run)} usage={run.usage} />
    </span>
  );
}

function Outcome({ run }: { run: RunView }) {
  const { store, view } = useSession();
  const isWaiting = useStudio(({ activity }) => [...activity.values()].some(({ status }) => status === 'waiting'));
  const failed = useStudio(({ file }) => findNode(file, run.error?.node)?.id);
  function showStep(node: string): void {
    store.setState({ selection: new Set([node]), tab: 'run' });
    view.reveal([node]);
  }
  if (run.status === 'succeeded') return <ValueView label="Output" value={run.output} />;
  if (run.status === 'cancelled') return <p className="text-muted">The run was cancelled.</p>;
  if (!run.error)
    return isWaiting || run.status === 'waiting' ? <RunQuestions runId={run.id} /> : <Skeleton rows={2} />;
  return (
    <>
      <FailureNotice failure={run.error} />
      <div className="flex flex-wrap gap-1.5">
        {failed && (
          <Button size="sm" onClick={() => showStep(failed)}>
            Show the step
          </Button>
        )}

        <Button size="sm" icon={Sparkles} onClick={() => openCopilot(askWhy(run.id))}>
          Ask Copilot why
        </Button>
      </div>
    </>
  );
}

export function TestResult() {
  const { store } = useSession();
  const runId = useStudio((state) => state.runId);
  const { run, error, ...live } = useTestRun();
  const hasConsole = useConsoleContents(live).count > 0;
  const needsAttention = run?.status === 'waiting' || run?.status === 'failed';
  const cancel = useAction(() => api.post(`/runs/${runId}/cancel`));
  if (!runId) {
    return (
      <p className="grid h-full place-items-center text-balance p-6 text-center text-faint">
        Run the draft to see its path on the canvas, with the time and cost of each step.
      </p>
    );
  }
  return (
    <div className="grid grid-cols-1 content-start gap-3 p-3">
      <div className="flex h-7 items-center gap-1">
        <h3 className="flex-1 font-medium text-muted">Result</h3>
        <Button asChild size="sm" variant="ghost" icon={ArrowUpRight}>
          <Link href={`/runs/${runId}`}>Open the run</Link>
        </Button>
        {run?.endedAt === null ? (
          <Button size="sm" icon={Square} busy={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel
          </Button>
        ) : (
          <IconButton
            size="sm"
            icon={X}
            label="Clear the run from the canvas"
            onClick={() => store.setState({ runId: undefined })}
          />
        )}
      </div>
      {error && <Notice tone="warning">{error.message}</Notice>}
      {hasConsole && (
        <div className={clsx('rounded-lg border', needsAttention && 'order-last')}>
          <Console runId={runId} {...live} />
        </div>
      )}
      {run ? <Outcome run={run} /> : !error && <Skeleton rows={2} />}
    </div>
  );
}
