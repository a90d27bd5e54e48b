'use client';

import { ArrowLeft } from 'lucide-react';
import { useParams, useSearchParams } from 'next/navigation';
import { useEffect } from 'react';
import { dollars } from '@/lib/money';
import type { BillingView } from '@/lib/services/billing/schema';
import type { StatementSummary } from '@/lib/services/statements/schema';
import { useApi, useApiList } from '../api/queries';
import { formatCount } from '../format';
import { setSearchParams } from '../search-params';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { ErrorState, Skeleton } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { type Place, placeOf, Section } from './section';
import { Statement } from './statement';
import { Invoices, Reconciliation, useSync } from './stripe-records';
import { Subscription } from './subscription';
import { formatMonth } from './words';

function Statements({ place }: { place: Place }) {
  const columns: Column<StatementSummary>[] = [
    {
      title: 'Month',
      kind: 'main',
      cell: ({ month, open }) => (
        <Link href={`${place.href}?month=${month}`} className={ROW_LINK}>
          {formatMonth(month)} {open && <Badge className="ml-1">So far</Badge>}
        </Link>
      ),
    },
    { title: 'Runs', kind: 'number', secondary: true, cell: ({ runs }) => formatCount(runs) },
    { title: 'Billed calls', kind: 'number', secondary: true, cell: ({ calls }) => formatCount(calls) },
    { title: 'Total', kind: 'number', cell: ({ totalCents }) => <span className="money">{dollars(totalCents)}</span> },
  ];
  return (
    <Section title="Statements">
      <Listing query={useApiList<StatementSummary>(`${place.api}/statements`)} empty={null}>
        {(rows) => <Table label="Statements" columns={columns} rows={rows} rowKey={({ month }) => month} />}
      </Listing>
    </Section>
  );
}

function Account({ place }: { place: Place }) {
  const { data, error, refetch } = useApi<BillingView>(place.api);
  const { mutate: sync } = useSync(place);
  const returned = useSearchParams().has('returned');
  useEffect(() => {
    if (!returned) return;
    // The person is often back from Stripe before its webhook has come.
    sync();
    setSearchParams({ returned: undefined });
  }, [returned, sync]);

  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  return (
    <>
      <Subscription billing={data} own={place.own} />
      <Statements place={place} />
      {data.hasCustomer && <Invoices place={place} />}
      {data.hasCustomer && <Reconciliation place={place} />}
    </>
  );
}

function Back({ href, children }: { href: string; children: string }) {
  return (
    <Link href={href} className="flex items-center gap-1.5 justify-self-start font-medium text-muted hover:text-ink">
      <ArrowLeft aria-hidden className="size-3.5" />
      {children}
    </Link>
  );
}

function AccountOrStatement({ place }: { place: Place }) {
  const month = useSearchParams().get('month');
  if (!month) return <Account place={place} />;
  return (
    <>
      <Back href={place.href}>Plan and statements</Back>
      <Statement place={place} month={month} />
    </>
  );
}

export function Billing() {
  return (
    <Page title="Billing" description="This workspace's plan, and what it owes month by month.">
      <AccountOrStatement place={placeOf()} />
    </Page>
  );
}

/** The operator's view of the same, in the console. */
export function WorkspaceBilling() {
  const place = placeOf(useParams<{ id: string }>().id);
  const { data } = useApi<BillingView>(place.api);
  return (
    <>
      <h2 className="wrap-anywhere min-h-7 font-semibold text-lg">{data?.workspace}</h2>
      <AccountOrStatement place={place} />
    </>
  );
}
