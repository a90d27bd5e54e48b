import { onFirstUse } from '@/components/on-first-use';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import { useApiList } from '../api/queries';
import { formatCount } from '../format';
import { Notice, Skeleton } from '../ui/states';

const MOST_SHOWN = 10;

// Its form brings the schema library, which most runs never need.
const ApprovalCard = onFirstUse(async () => (await import('./approval-card')).ApprovalCard, <Skeleton rows={2} />);

/** What a run is waiting to be told, oldest first, to be answered in place. */
export function RunQuestions({ runId }: { runId: string }) {
  // A run may ask again, or ask on a second branch, with no change of its status.
  const {
    data = [],
    error,
    hasNextPage,
  } = useApiList<ApprovalView>('/approvals', { search: { runId }, refetchInterval: 1500 });
  const left = data.length - MOST_SHOWN;
  return (
    <>
      {error && <Notice tone="warning">The run’s questions could not be loaded. {error.message}</Notice>}
      {data
        .slice(-MOST_SHOWN)
        .reverse()
        .map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} inRun />
        ))}
      {left > 0 && (
        <a href="/approvals" className="link text-xs">
          {hasNextPage && 'Over '}
          {formatCount(left, 'more question')} in the inbox
        </a>
      )}
    </>
  );
}
