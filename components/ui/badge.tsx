import clsx from 'clsx';
import { Ban, CircleCheck, CircleDashed, CirclePause, CircleX, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunStatus } from '@/lib/services/runs/schema';

const TONES = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-accent-soft text-accent',
  success: 'bg-success-soft text-success',
  warning: 'bg-warning-soft text-warning',
  danger: 'bg-danger-soft text-danger',
  info: 'bg-info-soft text-info',
};

export type Tone = keyof typeof TONES;

export function Badge({
  tone = 'neutral',
  className,
  children,
}: {
  tone?: Tone;
  className?: string;
  children: ReactNode;
}) {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-full px-2 align-middle font-medium text-xs tabular-nums',
        TONES[tone],
        className,
      )}
    >
      {children}
    </span>
  );
}

export const STATUSES = {
  queued: { label: 'Queued', tone: 'neutral', icon: CircleDashed, style: 'text-status-queued' },
  running: {
    label: 'Running',
    tone: 'info',
    icon: LoaderCircle,
    style: 'text-status-running motion-safe:animate-spin',
  },
  waiting: { label: 'Waiting', tone: 'warning', icon: CirclePause, style: 'text-status-waiting' },
  succeeded: { label: 'Succeeded', tone: 'success', icon: CircleCheck, style: 'text-status-succeeded' },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX, style: 'text-status-failed' },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban, style: 'text-status-cancelled' },
} as const satisfies Record<RunStatus, unknown>;

export function StatusIcon({ status }: { status: RunStatus }) {
  const { icon: Icon, label, style } = STATUSES[status];
  return <Icon role="img" aria-label={label} className={clsx('size-3.5 shrink-0', style)} />;
}

export function StatusBadge({ status }: { status: RunStatus }) {
  const { icon: Icon, label, tone, style } = STATUSES[status];
  return (
    <Badge tone={tone} className="pl-1.5">
      <Icon aria-hidden className={clsx('size-3', style)} />
      {label}
    </Badge>
  );
}
