import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { formatCount } from '@/components/format';
import { ProgressBar } from '@/components/knowledge/progress-bar';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { passRateOf } from '@/lib/pass-rate';
import type { TrialView } from '@/lib/services/test-sets/schema';

export function titleOf({ kind, version, model }: TrialView): string {
  if (kind === 'replay') return 'Replay';
  return [version === null ? 'Draft' : `Version ${version}`, model].filter(Boolean).join(' · ');
}

/** Its progress and the way to cancel it, and then how it came out. */
export function TrialState({ trial }: { trial: TrialView }) {
  const { id, workflowId, kind, status, done, passed, total } = trial;
  const cancel = useAction(() => api.post(`/trials/${id}/cancel`), { refresh: [`/workflows/${workflowId}/trials`] });
  const progress = `${formatCount(done)} of ${formatCount(total)}`;
  if (status === 'running') {
    return (
      <div className="flex items-center gap-2 whitespace-nowrap text-xs tabular-nums">
        <ProgressBar label={titleOf(trial)} done={done} total={total} />
        {progress}
        <Button size="sm" busy={cancel.isPending} onClick={() => cancel.mutate()}>
          Cancel
        </Button>
      </div>
    );
  }
  if (status !== 'finished') return <Badge>{`${status === 'stopped' ? 'Stopped' : 'Cancelled'} at ${progress}`}</Badge>;
  if (kind === 'cases') {
    const tally = `${passRateOf(trial)} · ${formatCount(passed)} of ${formatCount(total)} passed`;
    return <Badge tone={passed === total ? 'success' : 'danger'}>{tally}</Badge>;
  }
  if (passed === total) return <Badge tone="success">{`${total} of ${total} end the same`}</Badge>;
  return <Badge tone="warning">{`${total - passed} of ${total} would differ`}</Badge>;
}
