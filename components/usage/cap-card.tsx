import clsx from 'clsx';
import { useState } from 'react';
import type { CapKind, CapView } from '@/lib/services/caps/schema';
import { useCan } from '../accounts/use-can';
import { useApi } from '../api/queries';
import { formatCost, formatCount } from '../format';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { ErrorState, Skeleton } from '../ui/states';
import { CapForm } from './cap-form';
import { StoppedRuns } from './stopped-runs';
import { formatDay } from './words';

const KINDS: Record<CapKind, string> = {
  workspace: 'Monthly cap',
  offered: 'Monthly cap, set by the operator',
  workflow: 'Monthly cap of a workflow',
  key: 'Monthly cap of an API key',
  channel: 'Daily cap of a channel',
};

interface GaugeProps {
  label: string;
  used: number;
  limit: number;
  format(amount: number): string;
}

function Gauge({ label, used, limit, format }: GaugeProps) {
  const share = used >= limit ? 1 : used / limit;
  return (
    <div className="grid flex-1 basis-56 gap-1.5">
      <p className="flex justify-between gap-3 tabular-nums">
        <span className="text-muted">{label}</span>
        <span>
          {format(used)} <span className="text-muted">of {format(limit)}</span>
        </span>
      </p>
      <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-line">
        <div
          className={clsx('h-full rounded-full', share >= 1 ? 'bg-danger' : share >= 0.8 ? 'bg-warning' : 'bg-accent')}
          style={{ width: `${100 * share}%` }}
        />
      </div>
    </div>
  );
}

/** A cap, with the runs that it has stopped. */
export function CapCard({ cap }: { cap: CapView }) {
  const { kind, name, usd, tokens, used, reached, resetsAt } = cap;
  const canChange = useCan('manage') && kind !== 'offered';
  const [isEditing, setEditing] = useState(false);
  const isOn = usd !== null || tokens !== null;
  const isDaily = kind === 'channel';
  return (
    <section aria-label={name} className="card grid grid-cols-1 gap-3 p-4">
      <header className="flex items-start justify-between gap-3">
        <div className="min-w-0">
          <h2 className="flex items-center gap-2 font-semibold">
            <span className="truncate">{name}</span> {reached && <Badge tone="danger">Reached</Badge>}
          </h2>
          <p className="text-muted text-xs">
            {KINDS[kind]}
            {isOn && ` · begins anew ${isDaily ? 'at 00:00 UTC' : `on ${formatDay(resetsAt)}`}`}
          </p>
        </div>
        {canChange && <Button onClick={() => setEditing(true)}>{isOn ? 'Change' : 'Set a cap'}</Button>}
      </header>
      <div className="flex flex-wrap gap-x-8 gap-y-3">
        {usd !== null && <Gauge label="Known cost" used={used.usd} limit={usd} format={formatCost} />}
        {tokens !== null && (
          <Gauge
            label={isDaily ? 'Free or unpriced tokens' : 'Tokens'}
            used={used.tokens}
            limit={tokens}
            format={(count) => formatCount(count)}
          />
        )}
        {!isOn && <p className="text-muted">No cap is set.</p>}
      </div>
      {cap.stoppedRuns > 0 && <StoppedRuns cap={cap} />}
      <Dialog open={isEditing} onOpenChange={setEditing} title={name} description={KINDS[kind]}>
        <CapForm scope={cap.scope} cap={cap} onDone={() => setEditing(false)} />
      </Dialog>
    </section>
  );
}

export function ChannelCap({ channelId }: { channelId: string }) {
  const { data, error, refetch } = useApi<CapView>(`/caps/${channelId}`, { refetchInterval: 10_000 });
  if (data) return <CapCard cap={data} />;
  return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton rows={2} />;
}
