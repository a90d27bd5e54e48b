import { FlaskConical, Pin, Recycle } from 'lucide-react';
import type { StepState } from '@/lib/services/runs/schema';
import { Badge } from '../ui/badge';

const ORIGINS = { pinned: [Pin, 'Pinned'], reused: [Recycle, 'Reused'], mocked: [FlaskConical, 'Mocked'] } as const;

/** Marks a step that did not run, and so cost nothing. */
export function OriginBadge({ origin }: Pick<StepState, 'origin'>) {
  if (origin === 'ran') return null;
  const [Icon, label] = ORIGINS[origin];
  return (
    <Badge tone={origin === 'reused' ? 'neutral' : 'accent'} className="pl-1.5">
      <Icon aria-hidden className="size-3" />
      {label}
    </Badge>
  );
}
