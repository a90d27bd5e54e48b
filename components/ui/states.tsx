import clsx from 'clsx';
import { CircleAlert, type LucideIcon, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps) {
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center px-4 py-14 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-xl border bg-sunken text-muted">
        <Icon aria-hidden className="size-5" strokeWidth={1.5} />
      </span>
      <h2 className="font-semibold">{title}</h2>
      {children && <p className="mt-1 text-pretty text-muted">{children}</p>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: { message: string }; onRetry: () => unknown }) {
  const retry = (
    <Button icon={RotateCw} onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState icon={CircleAlert} title="This could not be loaded" action={retry}>
        {error.message}
      </EmptyState>
    </div>
  );
}

const NOTICES = {
  danger: 'border-danger/25 bg-danger-soft text-danger',
  warning: 'border-warning/25 bg-warning-soft text-warning',
};

/** A message in line with a form or a page. */
export function Notice({ tone = 'danger', children }: { tone?: keyof typeof NOTICES; children: ReactNode }) {
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx('flex gap-2 rounded-md border px-3 py-2', NOTICES[tone])}
    >
      <CircleAlert aria-hidden className="mt-0.75 size-3.5 shrink-0" />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}

export function Skeleton({ rows = 4 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="grid gap-2 motion-safe:animate-pulse">
      {Array.from({ length: rows }, (_, row) => row).map((row) => (
        <div key={row} className="h-10 rounded-md bg-hover" style={{ opacity: 1 - row / rows }} />
      ))}
    </div>
  );
}
