import type { RunView } from '@/lib/services/runs/schema';
import { formatDuration } from '../format';
import { useNow } from '../ui/time';

/** Counts on until the run ends. */
export function RunDuration({ run: { createdAt, endedAt } }: { run: Pick<RunView, 'createdAt' | 'endedAt'> }) {
  const now = useNow(!endedAt && 1000);
  return formatDuration((endedAt ? Date.parse(endedAt) : now) - Date.parse(createdAt));
}
