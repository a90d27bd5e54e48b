import { formatCount } from '@/components/format';
import { FactList } from '@/components/runs/fact-list';
import { OriginBadge } from '@/components/runs/origin-badge';
import { StatusIcon } from '@/components/ui/badge';
import type { Activity } from '../state/activity';

/** What a node did in a run, above its card. */
export function ActivityLine({ activity: { status, count, durationMs, usage, origin } }: { activity: Activity }) {
  const remarks = [durationMs === null && status, count > 1 && `${formatCount(count)}×`];
  return (
    <div className="absolute bottom-full left-1 mb-1 flex items-center gap-1 whitespace-nowrap text-[11px] text-muted">
      <StatusIcon status={status} />
      {origin ? <OriginBadge origin={origin} /> : <FactList durationMs={durationMs} usage={usage} remarks={remarks} />}
    </div>
  );
}
