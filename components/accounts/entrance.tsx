import type { ReactNode } from 'react';
import type { InstanceView } from '@/lib/services/accounts/schema';
import { useApi } from '../api/queries';
import { ErrorState, Skeleton } from '../ui/states';

export function Panel({
  title,
  description,
  children,
}: {
  title: string;
  description?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="grid grid-cols-1 gap-5">
      <header>
        <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
        {description && <p className="mt-1 text-muted">{description}</p>}
      </header>
      {children}
    </div>
  );
}

const NEEDS_SETUP = (
  <Panel
    title="Millrace is not set up yet"
    description="Open the setup link that the server printed when it started. It creates the first account, so only someone who can read the server’s output can claim this instance."
  />
);

interface EntranceProps {
  /** Stands in for the page until the first account exists. */
  beforeSetup?: ReactNode;
  children: (instance: InstanceView) => ReactNode;
}

export function Entrance({ beforeSetup = NEEDS_SETUP, children }: EntranceProps) {
  const { data, error, refetch } = useApi<InstanceView>('/instance');
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  return data.needsSetup ? beforeSetup : children(data);
}
