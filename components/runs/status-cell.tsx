import type { RunStatus } from '@/lib/services/runs/schema';
import { StatusBadge, StatusIcon } from '../ui/badge';

/** On a phone there is room only for the icon. */
export function StatusCell({ status }: { status: RunStatus }) {
  return (
    <>
      <span className="sm:hidden">
        <StatusIcon status={status} />
      </span>
      <span className="max-sm:hidden">
        <StatusBadge status={status} />
      </span>
    </>
  );
}
