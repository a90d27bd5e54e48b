import type { UseQueryResult } from '@tanstack/react-query';
import { BellOff, X } from 'lucide-react';
import { useRef } from 'react';
import type { AlertsView } from '@/lib/services/alerts/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button, IconButton } from '../ui/button';
import { Link } from '../ui/link';
import { EmptyState, ErrorState, Skeleton } from '../ui/states';
import { Time } from '../ui/time';

export function AlertList({ query, onFollow }: { query: UseQueryResult<AlertsView>; onFollow(): void }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const dismiss = useAction((ids: string[]) => api.post('/alerts/dismissals', { ids }), {
    refresh: ['/alerts'],
    // The button that had the focus is about to go.
    onSuccess: () => heading.current?.focus(),
  });
  const items = query.data?.items;
  if (!items) return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Skeleton rows={2} />;
  return (
    <>
      <header className="flex h-10 items-center justify-between border-b pr-1.5 pl-3">
        <h2 ref={heading} tabIndex={-1} className="font-semibold outline-none">
          Alerts
        </h2>
        {items.length > 1 && (
          <Button size="sm" variant="ghost" onClick={() => dismiss.mutate(items.map(({ id }) => id))}>
            Dismiss all
          </Button>
        )}
      </header>
      {items.length === 0 && (
        <EmptyState icon={BellOff} title="No alerts">
          Caps that fill up, triggers that fail and unpaid bills show here.
        </EmptyState>
      )}
      <ul className="divide-y">
        {items.map(({ id, title, body, link, createdAt }) => (
          <li key={id} className="flex items-start gap-2 py-2.5 pr-2 pl-3">
            <div className="wrap-anywhere grid min-w-0 flex-1 gap-0.5">
              <h3 className="font-medium">
                {link ? (
                  <Link href={link} className="link" onClick={onFollow}>
                    {title}
                  </Link>
                ) : (
                  title
                )}
              </h3>
              <p className="whitespace-pre-line text-muted text-xs leading-5">{body}</p>
              <p className="text-faint text-xs">
                <Time value={createdAt} />
              </p>
            </div>
            <IconButton size="sm" icon={X} label={`Dismiss “${title}”`} onClick={() => dismiss.mutate([id])} />
          </li>
        ))}
      </ul>
    </>
  );
}
