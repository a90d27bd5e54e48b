'use client';

import type { HealthView } from '@/lib/services/operator/schema';
import { useApi } from '../api/queries';
import { Badge } from '../ui/badge';
import { ErrorState, Skeleton } from '../ui/states';

const STATUSES = {
  ok: { tone: 'success', label: 'Good' },
  warning: { tone: 'warning', label: 'Look at this' },
  failing: { tone: 'danger', label: 'Failing' },
} as const;

export function Health() {
  const { data, error, refetch } = useApi<HealthView>('/console/health', { refetchInterval: 15_000 });
  // Old results would say that all is well.
  if (error) return <ErrorState error={error} onRetry={refetch} />;
  if (!data) return <Skeleton />;
  return (
    <ul aria-label="Checks" className="card max-w-4xl divide-y">
      {data.checks.map(({ name, status, detail }) => (
        <li key={name} className="grid grid-cols-[1fr_auto] gap-x-4 gap-y-1 px-4 py-3 sm:grid-cols-[8rem_1fr_auto]">
          <h2 className="font-medium">{name}</h2>
          <p className="wrap-anywhere text-muted max-sm:order-last max-sm:col-span-2">{detail}</p>
          <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
        </li>
      ))}
    </ul>
  );
}
