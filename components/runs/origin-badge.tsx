import { Pin, Recycle } from 'lucide-react';
import type { StepState } from '@/lib/services/runs/schema';
import { Badge } from '../ui/badge';

/** Marks a step that did not run, and so cost nothing. */
export function OriginBadge({ origin }: Pick<StepState, 'origin'>) {
  if (origin === 'ran') return null;
  const [Icon, label] = origin === 'pinned' ? [Pin, 'Pinned'] : [Recycle, 'Reused'];
  return (
    <Badge tone={origin === 'pinned' ? 'accent' : 'neutral'} className="pl-1.5">
      <Icon aria-hidden className="size-3" />
      {label}
    </Badge>
  );
}
