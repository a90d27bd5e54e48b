import { Ban, BookOpen, Pencil, Play, Sparkles } from 'lucide-react';
import { asText, fieldOf } from '@/lib/json';
import type { RunView } from '@/lib/services/runs/schema';
import type { VersionView } from '@/lib/services/versions/schema';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount, formatDateTime } from '../format';
import { askWhy, copilotHref } from '../studio/copilot/open';
import { Capture } from '../studio/tests/capture';
import { StatusBadge } from '../ui/badge';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { CopyButton } from '../ui/copy';
import { Link } from '../ui/link';
import { RunVariables } from '../variables/run-variables';
import { Cost } from './fact-list';
import { RunDuration } from './run-duration';
import { isBuiltIn, TRIGGER_NAMES } from './triggers';
import { reopenRun } from './use-run';

/** The judging of a test's rubric counts as a run of the workflow, but its steps are Millrace's own. */
const isJudgement = (run: RunView, version: VersionView | undefined) =>
  run.trigger === 'trial' && version?.workflowId !== run.workflowId;

function Controls({ run, version }: Pick<RunHeaderProps, 'run' | 'version'>) {
  const isOwn = !isBuiltIn(run.trigger) && !isJudgement(run, version);
  const [canRun, canEdit] = [useCan('run'), useCan('edit')];
  const refresh = ['/runs', '/approvals'];
  const cancel = useAction(() => api.post(`/runs/${run.id}/cancel`), { refresh });
  const resume = useAction(() => api.post(`/runs/${run.id}/resume`), { refresh, onSuccess: () => reopenRun(run.id) });
  async function askToCancel() {
    const description =
      'Steps under way are stopped and open questions are withdrawn. A cancelled run cannot be resumed.';
    if (await confirm({ title: 'Cancel this run?', description, action: 'Cancel run', danger: true })) cancel.mutate();
  }
  return (
    <div className="flex flex-wrap gap-2 max-sm:w-full max-sm:*:flex-1">
      {(isOwn || run.trigger === 'ingestion') && (
        <Button asChild icon={isOwn ? Pencil : BookOpen}>
          <Link href={isOwn ? `/workflows/${run.workflowId}?run=${run.id}` : '/knowledge'}>
            {!isOwn ? 'Open Knowledge' : canEdit ? 'Debug in the editor' : 'Open the workflow'}
          </Link>
        </Button>
      )}
      {isOwn && run.endedAt && run.trigger !== 'trial' && <Capture runId={run.id} />}
      {canEdit && run.status === 'failed' && isOwn && (
        <Button asChild icon={Sparkles}>
          <Link href={copilotHref(run.workflowId, askWhy(run.id), { run: run.id })}>Ask Copilot why</Link>
        </Button>
      )}
      {canRun && !run.endedAt && (
        <Button icon={Ban} busy={cancel.isPending} onClick={askToCancel}>
          Cancel run
        </Button>
      )}
      {canRun && run.status === 'failed' && isOwn && (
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
    </div>
  );
}

function Figures({ run }: { run: RunView }) {
  const figures = {
    Status: <StatusBadge status={run.status} />,
    Duration: <RunDuration run={run} />,
    Tokens: formatCount(run.usage.totalTokens),
    Cost: <Cost costUsd={run.usage.costUsd} />,
  };
  return (
    <dl className="flex gap-x-6 tabular-nums max-sm:w-full max-sm:justify-between max-sm:gap-x-3">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt className="text-faint text-xs">{name}</dt>
          <dd aria-live={name === 'Status' ? 'polite' : undefined} className="flex h-6 items-center font-semibold">
            {figure}
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface RunHeaderProps {
  run: RunView;
  version: VersionView | undefined;
  basedOn: string | null | undefined;
  input: unknown;
}

export function RunHeader({ run, version, basedOn, input }: RunHeaderProps) {
  const ingested = run.trigger === 'ingestion' && asText(fieldOf(input, 'name') ?? '');
  const origin = [
    version && !isBuiltIn(run.trigger) && (version.number === null ? 'Draft' : `Version ${version.number}`),
    `${TRIGGER_NAMES[run.trigger]} run`,
    formatDateTime(run.createdAt),
  ];
  return (
    <header className="flex shrink-0 flex-wrap items-center gap-x-8 gap-y-3 border-b px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-64">
        <div className="flex h-6 items-center gap-2">
          <Link href={`/runs?workflowId=${run.workflowId}`} className="text-muted hover:text-ink">
            Runs
          </Link>
          <span aria-hidden className="text-line-strong">
            /
          </span>
          <h1 className="truncate font-semibold">{ingested || (version?.file.name ?? 'Run')}</h1>
          <CopyButton text={run.id} label="Copy the run’s id" />
        </div>
        <p className="text-faint text-xs">
          {origin.filter(Boolean).join(' · ')}
          <RunVariables runId={run.id} />
          {basedOn && (
            <>
              {' · Reuses '}
              <Link href={`/runs/${basedOn}`} className="link">
                an earlier run
              </Link>
            </>
          )}
        </p>
      </div>
      <Figures run={run} />
      <Controls run={run} version={version} />
    </header>
  );
}
