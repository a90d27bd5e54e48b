import { CircleAlert, LoaderCircle } from 'lucide-react';
import { formatCost, formatCount } from '@/components/format';
import type { DraftEvent, DraftUsage } from '@/lib/services/drafting/schema';

export const describeUsage = ({ totalTokens, costUsd }: DraftUsage) =>
  `${formatCount(totalTokens, 'token')}, ${formatCost(costUsd)}`;

/** One line for each call to the model so far. */
export function Progress({ events, isRunning }: { events: DraftEvent[]; isRunning: boolean }) {
  const calls = events.filter((event) => event.type === 'asking');
  const usage = events.findLast((event) => event.type !== 'writing')?.usage;
  const last = events.at(-1);
  return (
    <div
      role="status"
      aria-label="Progress"
      className="grid grid-cols-1 gap-1.5 rounded-md border bg-sunken px-3 py-2 empty:hidden"
    >
      {calls.map(({ call, mostCalls }) => {
        const isUnderWay = isRunning && call === calls.length;
        const found = calls[call]?.faults ?? (last?.type === 'failed' ? last.faults : []);
        return (
          <p key={call} className="flex items-center gap-2">
            {isUnderWay ? (
              <LoaderCircle aria-hidden className="size-3.5 shrink-0 text-accent motion-safe:animate-spin" />
            ) : (
              <CircleAlert aria-hidden className="size-3.5 shrink-0 text-warning" />
            )}
            <span className="flex-1">{call === 1 ? 'Drafting' : `Repairing, try ${call} of ${mostCalls}`}</span>
            <span className="text-muted text-xs tabular-nums">
              {isUnderWay && last?.type === 'writing' && formatCount(last.nodes, 'node')}
              {found.length > 0 && `${formatCount(found.length, 'problem')} found`}
            </span>
          </p>
        );
      })}
      {usage && usage.totalTokens > 0 && (
        <p className="border-t pt-1.5 text-muted text-xs tabular-nums">Used: {describeUsage(usage)}</p>
      )}
    </div>
  );
}
