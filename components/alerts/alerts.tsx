import { Bell, CircleAlert } from 'lucide-react';
import { useState } from 'react';
import type { AlertsView } from '@/lib/services/alerts/schema';
import { useApi } from '../api/queries';
import { onFirstUse } from '../on-first-use';
import { Popover } from '../ui/popover';
import { Skeleton } from '../ui/states';

const AlertList = onFirstUse(async () => (await import('./alert-list')).AlertList, <Skeleton rows={2} />);

const useAlerts = () => useApi<AlertsView>('/alerts', { refetchInterval: 15_000 });

export function AlertBell({ side }: { side: 'right' | 'bottom' }) {
  const query = useAlerts();
  const [open, setOpen] = useState(false);
  const count = query.data?.items.length ?? 0;
  const trigger = (
    <button
      type="button"
      aria-label={count > 0 ? `Alerts, ${count} open` : 'Alerts'}
      className="relative grid size-11 shrink-0 place-items-center rounded-md text-muted hover:bg-hover hover:text-ink aria-expanded:bg-hover md:size-8"
    >
      <Bell aria-hidden className="size-4" strokeWidth={1.75} />
      {count > 0 && (
        <span className="absolute top-1.5 right-1.5 min-w-4 rounded-full bg-danger px-1 font-semibold text-[10px] text-surface leading-4 md:-top-0.5 md:-right-0.5">
          {count > 9 ? '9+' : count}
        </span>
      )}
    </button>
  );
  return (
    <Popover
      label="Alerts"
      side={side}
      align="start"
      className="w-96 max-w-[calc(100vw-1rem)]"
      {...{ trigger, open }}
      onOpenChange={setOpen}
    >
      <AlertList query={query} onFollow={() => setOpen(false)} />
    </Popover>
  );
}

export function SuspensionBanner() {
  const reason = useAlerts().data?.suspension;
  if (typeof reason !== 'string') return null;
  return (
    <p
      role="status"
      className="wrap-anywhere flex shrink-0 gap-2 border-b bg-danger-soft px-4 py-2 text-danger md:px-8"
    >
      <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
      <span>
        <strong className="font-semibold">The operator has suspended this workspace, so nothing runs.</strong> {reason}
      </span>
    </p>
  );
}
