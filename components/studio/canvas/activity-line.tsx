import { formatCost, formatCount, formatDuration } from '@/components/format';
import { StatusIcon } from '@/components/ui/badge';
import type { Activity } from '../state/activity';

/** What a node did in a run, above its card. */
export function ActivityLine({ activity: { status, count, durationMs, usage } }: { activity: Activity }) {
  const facts = [
    count > 1 && `${formatCount(count)}×`,
    durationMs === null ? status : formatDuration(durationMs),
    usage && formatCount(usage.totalTokens, 'token'),
  ];
  return (
    <div className="absolute bottom-full left-1 mb-1 flex items-center gap-1 whitespace-nowrap text-[11px] text-muted tabular-nums">
      <StatusIcon status={status} />
      <span>
        {facts.filter(Boolean).join(' · ')}
        {usage && (
          <>
            {' · '}
            <span className="money">{formatCost(usage.costUsd)}</span>
          </>
        )}
      </span>
    </div>
  );
}
