'use client';

import { Ban, Pencil, Play, SearchX } from 'lucide-react';
import dynamic from 'next/dynamic';
import Link from 'next/link';
import { useParams } from 'next/navigation';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import type { RunView } from '@/lib/services/runs/schema';
import type { VersionView } from '@/lib/services/versions/schema';
import { api } from '../api/client';
import { useAction, useApi, useApiList } from '../api/queries';
import { formatCost, formatCount, formatDateTime } from '../format';
import { Page } from '../shell/page';
import { StatusBadge } from '../ui/badge';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { CopyButton } from '../ui/copy';
import { Listing } from '../ui/listing';
import { EmptyState, ErrorState, Notice, Skeleton } from '../ui/states';
import { FailureNotice } from './failure-notice';
import { RunDuration } from './run-duration';
import { RunSteps } from './run-steps';
import { useStep } from './step-detail';
import { useRun } from './use-run';
import { ValueView } from './value-view';

// Its form brings the schema library, which most runs never need.
const ApprovalCard = dynamic(async () => (await import('../approvals/approval-card')).ApprovalCard, {
  loading: () => <Skeleton rows={2} />,
});

function Controls({ run, onResumed }: { run: RunView; onResumed: () => void }) {
  const refresh = ['/runs', '/approvals'];
  const cancel = useAction(() => api.post(`/runs/${run.id}/cancel`), { refresh });
  const resume = useAction(() => api.post(`/runs/${run.id}/resume`), { refresh, onSuccess: onResumed });
  async function askToCancel() {
    const description =
      'Steps under way are stopped and open questions are withdrawn. A cancelled run cannot be resumed.';
    if (await confirm({ title: 'Cancel this run?', description, action: 'Cancel run', danger: true })) cancel.mutate();
  }
  return (
    <>
      <Button asChild icon={Pencil}>
        <Link href={`/workflows/${run.workflowId}`} prefetch={false}>
          Open workflow
        </Link>
      </Button>
      {!run.endedAt && (
        <Button icon={Ban} busy={cancel.isPending} onClick={askToCancel}>
          Cancel run
        </Button>
      )}
      {run.status === 'failed' && (
        <Button
          variant="primary"
          icon={Play}
          busy={resume.isPending}
          onClick={() => resume.mutate()}
          title="Goes on from the failed steps. Finished ones are not repeated or paid for again."
        >
          Resume
        </Button>
      )}
    </>
  );
}

function Figures({ run }: { run: RunView }) {
  const figures = {
    Status: <StatusBadge status={run.status} />,
    Duration: <RunDuration run={run} />,
    Tokens: formatCount(run.usage.totalTokens),
    Cost: formatCost(run.usage.costUsd),
  };
  return (
    <dl className="card grid grid-cols-2 gap-px overflow-hidden bg-line! tabular-nums sm:grid-cols-4">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name} className="bg-surface px-4 py-3">
          <dt className="text-faint text-xs">{name}</dt>
          <dd
            aria-live={name === 'Status' ? 'polite' : undefined}
            className="mt-0.5 flex h-6 items-center font-semibold text-base"
          >
            {figure}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Questions({ runId }: { runId: string }) {
  const query = useApiList<ApprovalView>('/approvals', { search: { runId }, refetchInterval: 2000 });
  if (!query.data?.length) return null;
  return (
    <Listing query={query} empty={null}>
      {(approvals) => approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} />)}
    </Listing>
  );
}

const NO_SUCH_RUN = (
  <EmptyState
    icon={SearchX}
    title="No such run"
    action={
      <Button asChild>
        <Link href="/runs">All runs</Link>
      </Button>
    }
  >
    The link may be incomplete, or belong to another workspace.
  </EmptyState>
);

export function RunPage() {
  const { id } = useParams<{ id: string }>();
  const { run, steps, tokens, error, reopen } = useRun(id);
  const version = useApi<VersionView>(`/versions/${run?.versionId}`, { enabled: !!run, staleTime: Infinity }).data;
  const first = useStep(id, steps.keys().next().value).data?.items[0];
  if (!run) {
    const failure = error && (error.status === 404 ? NO_SUCH_RUN : <ErrorState error={error} onRetry={reopen} />);
    return <Page title="Run">{failure ?? <Skeleton />}</Page>;
  }
  const origin = [
    version && (version.number === null ? 'Draft' : `Version ${version.number}`),
    run.trigger === 'test' ? 'Test run' : 'Started through the API',
    formatDateTime(run.createdAt),
  ];
  return (
    <Page
      title={version?.file.name ?? 'Run'}
      description={
        <span className="flex flex-wrap items-center gap-x-3">
          {origin.filter(Boolean).join(' · ')}
          <span className="flex items-center gap-1">
            <code className="text-faint text-xs">{run.id}</code>
            <CopyButton text={run.id} label="Copy the run’s id" />
          </span>
        </span>
      }
      actions={<Controls run={run} onResumed={reopen} />}
    >
      {error && <Notice tone="warning">Live updates have stopped for now. {error.message}</Notice>}
      <Figures run={run} />
      {run.error && run.status === 'failed' && <FailureNotice failure={run.error} />}
      {!run.endedAt && <Questions runId={run.id} />}
      <div className="grid grid-cols-1 gap-4 lg:auto-cols-fr lg:grid-flow-col">
        {first && <ValueView label="Run input" value={first.input} />}
        {run.status === 'succeeded' && <ValueView label="Run output" value={run.output} />}
      </div>
      <RunSteps run={run} file={version?.file} steps={steps} tokens={tokens} />
    </Page>
  );
}
