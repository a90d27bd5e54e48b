import { CreditCard, ExternalLink } from 'lucide-react';
import type { BillingView } from '@/lib/services/billing/schema';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatDateTime } from '../format';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Notice } from '../ui/states';
import { statusOf, termsOf } from './words';

function StopNotice({ stopsAt, canSubscribe }: { stopsAt: string; canSubscribe: boolean }) {
  const stopped = Date.parse(stopsAt) <= Date.now();
  return (
    <Notice tone={stopped ? 'danger' : 'warning'}>
      {canSubscribe ? 'This plan needs a subscription.' : 'The subscription is not paid.'} New runs{' '}
      {stopped ? 'stopped' : 'stop'} on {formatDateTime(stopsAt)}. Nothing is deleted, and runs start again as soon as
      an owner {canSubscribe ? 'subscribes' : 'pays'}.
    </Notice>
  );
}

function Actions({ canSubscribe, hasCustomer }: BillingView) {
  const visit = useAction((page: 'checkout' | 'portal') => api.post<{ url: string }>(`/billing/${page}`), {
    refresh: ['/billing'],
    onSuccess: ({ url }) => location.assign(url),
  });
  const to = (page: 'checkout' | 'portal') => ({
    busy: visit.isPending && visit.variables === page,
    onClick: () => visit.mutate(page),
  });
  return (
    <div className="flex flex-wrap gap-2">
      {hasCustomer && (
        <Button icon={ExternalLink} {...to('portal')}>
          Manage payment
        </Button>
      )}
      {canSubscribe && (
        <Button variant="primary" icon={CreditCard} {...to('checkout')}>
          Subscribe
        </Button>
      )}
    </div>
  );
}

export function Subscription({ billing, own }: { billing: BillingView; own: boolean }) {
  const { plan, status, stopsAt, cancelsAt, canSubscribe } = billing;
  const { label, tone } = statusOf(status);
  const mayPay = useCan('own') && own;
  return (
    <>
      {stopsAt && <StopNotice stopsAt={stopsAt} canSubscribe={canSubscribe} />}
      {cancelsAt && <Notice tone="warning">The subscription ends on {formatDateTime(cancelsAt)}.</Notice>}
      <section aria-label="Plan" className="card grid grid-cols-1 gap-4 p-4">
        <header className="flex flex-wrap items-center justify-between gap-3">
          <div className="flex min-w-0 items-center gap-2">
            <h2 className="truncate font-semibold text-base">{plan?.name ?? 'No plan'}</h2>
            {(status || canSubscribe) && <Badge tone={tone}>{label}</Badge>}
          </div>
          {mayPay && <Actions {...billing} />}
        </header>
        {plan && (
          <dl className="grid grid-cols-1 gap-3 tabular-nums sm:grid-cols-3">
            {termsOf(plan).map(({ name, value, note }) => (
              <div key={name}>
                <dt className="text-faint text-xs">{name}</dt>
                <dd className="font-medium">{value}</dd>
                {note && <dd className="text-muted text-xs">{note}</dd>}
              </div>
            ))}
          </dl>
        )}
        <p className="text-muted text-xs">
          {!plan && 'Runs are free, and models that the operator offers cost their list price. '}
          Calls on the workspace's own keys are never billed here.
          {canSubscribe && " Stripe collects each month's statement once the month has ended, beginning with this one."}
        </p>
      </section>
    </>
  );
}
