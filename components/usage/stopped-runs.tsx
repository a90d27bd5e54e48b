import { Play } from 'lucide-react';
import type { CapView, StoppedRun } from '@/lib/services/caps/schema';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { Time } from '../ui/time';
import { toast } from '../ui/toast';

export function StoppedRuns({ cap: { scope, kind, reached, stoppedRuns } }: { cap: CapView }) {
  const runs = useApiList<StoppedRun>(`/caps/${scope}/runs`, { refetchInterval: 10_000 }).data ?? [];
  const canResume = useCan('run');
  const resume = useAction(() => api.post<{ resumed: number }>(`/caps/${scope}/resume`), {
    refresh: ['/caps', '/runs', '/usage'],
    onSuccess: ({ resumed }) => toast.success(`Resumed ${formatCount(resumed, 'run')}.`),
  });
  const first = kind === 'offered' ? 'Ask the operator to raise the cap' : 'Raise the cap';
  return (
    <div className="grid grid-cols-1 gap-2 border-t pt-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p>
          <span className="font-medium">{formatCount(stoppedRuns, 'stopped run')}. </span>
          <span className="text-muted">
            {reached ? `${first} first, or the stop may come again.` : 'Finished steps are not run again.'}
          </span>
        </p>
        {canResume && runs.length > 0 && (
          <Button
            variant={reached ? 'secondary' : 'primary'}
            icon={Play}
            busy={resume.isPending}
            onClick={() => resume.mutate()}
          >
            Resume {runs.length < stoppedRuns && 'the first '}
            {formatCount(runs.length, 'run')}
          </Button>
        )}
      </div>
      <ul aria-label="Stopped runs" className="-m-1 max-h-40 overflow-y-auto p-1">
        {runs.map(({ id, workflowName, stoppedAt }) => (
          <li key={id} className="flex justify-between gap-4 py-1">
            <Link href={`/runs/${id}`} className="link truncate">
              {workflowName}
            </Link>
            <span className="shrink-0 text-muted">
              <Time value={stoppedAt} />
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
