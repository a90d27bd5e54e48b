import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { useApiList } from '@/components/api/queries';
import { formatCost, formatDuration } from '@/components/format';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Listing } from '@/components/ui/listing';
import { EmptyState, Notice } from '@/components/ui/states';
import { Segmented } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import type { Outcome, ResultView, TrialView } from '@/lib/services/test-sets/schema';
import { titleOf } from './trial-state';

const POLL_MS = 1000;

const WORDS = {
  cases: { passed: ['success', 'Passed'], failed: ['danger', 'Failed'] },
  replay: { passed: ['success', 'Same'], failed: ['warning', 'Differs'] },
} as const;

function RunLink({ runId, children }: { runId: string; children: React.ReactNode }) {
  return (
    <Link href={`/runs/${runId}`} target="_blank" className="link">
      {children}
    </Link>
  );
}

function Answer({ label, text }: { label?: string | undefined; text: string | undefined }) {
  if (!text) return null;
  return (
    <p dir="auto" title={text} className="wrap-anywhere line-clamp-3 text-muted">
      {label && <span className="font-medium text-ink">{label}: </span>}
      {text}
    </p>
  );
}

function Cell({ outcome, trial }: { outcome: Outcome | null | undefined; trial: TrialView }) {
  if (!outcome) return <span className="text-faint">Not in this one</span>;
  const { status, runId, reasons = [], answer, before, costUsd, durationMs } = outcome;
  if (status === 'pending' || status === 'running') {
    const waiting = status === 'running' ? 'Running…' : 'Waiting';
    return <span className="text-faint">{trial.status === 'running' ? waiting : 'No result'}</span>;
  }
  const [tone, word] = WORDS[trial.kind][status];
  const hasChanged = before !== undefined && before !== answer;
  return (
    <div className="grid grid-cols-1 gap-1">
      <p className="flex flex-wrap items-center gap-x-2 text-faint text-xs">
        <Badge tone={tone}>{word}</Badge>
        {runId && (
          <>
            {formatDuration(durationMs ?? 0)} · {formatCost(costUsd ?? null)}{' '}
            <RunLink runId={runId}>Open the run</RunLink>
          </>
        )}
      </p>
      {reasons.length > 0 && <p className="wrap-anywhere whitespace-pre-line">{reasons.join('\n')}</p>}
      {hasChanged && <Answer label="Was" text={before} />}
      <Answer label={hasChanged ? 'Would be' : undefined} text={answer} />
    </div>
  );
}

/** Case by case, with a column for each trial. */
export function Results({ trials: [first, ...others] }: { trials: [TrialView, ...TrialView[]] }) {
  const trials = [first, ...others];
  const isReplay = first.kind === 'replay';
  const isRunning = trials.some(({ status }) => status === 'running');
  const [filter, setFilter] = useState<'all' | 'failed'>(isReplay ? 'failed' : 'all');
  const query = useApiList<ResultView>(`/trials/${first.id}/results`, {
    search: { failed: filter === 'failed', beside: others.map(({ id }) => id).join() || undefined },
    refetchInterval: isRunning && POLL_MS,
  });
  const none = isReplay ? 'No run would end differently' : 'No case failed';
  const options = [
    { value: 'all', label: 'All' },
    { value: 'failed', label: isReplay ? 'Different' : 'Failed' },
  ] as const;
  return (
    <section aria-label="Results" className="grid grid-cols-1 gap-2">
      {trials.map(({ id, error }) => error && <Notice key={id}>It was stopped. {error}</Notice>)}
      <div>
        <Segmented label="Show" value={filter} onChange={setFilter} options={options} />
      </div>
      <Listing
        query={query}
        more="Show more"
        empty={<EmptyState icon={CircleCheck} title={isRunning ? `${none} so far` : none} />}
      >
        {(rows) => (
          <div className="card overflow-x-auto">
            <table
              aria-label="Results by case"
              className="w-full table-fixed text-left"
              style={{ minWidth: `${7 + 12 * trials.length}rem` }}
            >
              <thead className="bg-sunken text-faint text-xs">
                <tr className="*:h-8 *:truncate *:px-3 *:font-medium">
                  <th scope="col" className="w-1/4">
                    {isReplay ? 'Real run' : 'Case'}
                  </th>
                  {trials.map((trial) => (
                    <th key={trial.id} scope="col">
                      {titleOf(trial)} · <Time value={trial.createdAt} />
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.map((row) => (
                  <tr key={row.id} className="border-t align-top *:px-3 *:py-2">
                    <th scope="row" className="wrap-anywhere font-medium">
                      {isReplay ? <RunLink runId={row.id}>{row.name}</RunLink> : row.name}
                    </th>
                    {trials.map((trial, column) => (
                      <td key={trial.id}>
                        <Cell trial={trial} outcome={[row, ...row.beside][column]} />
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Listing>
    </section>
  );
}
