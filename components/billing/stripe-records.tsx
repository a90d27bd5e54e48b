import { FileText, RotateCw, Scale } from 'lucide-react';
import { dollars } from '@/lib/money';
import type { InvoiceView, ReconciledMonth } from '@/lib/services/billing/schema';
import { api } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { Listing } from '../ui/listing';
import { EmptyState, Notice } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { type Place, Section } from './section';
import { formatMonth, orDash, STATES } from './words';

const TONES: Record<string, Tone> = { paid: 'success', open: 'warning', uncollectible: 'danger' };

const INVOICES: Column<InvoiceView>[] = [
  {
    title: 'Invoice',
    kind: 'main',
    cell: ({ number, url }) =>
      url ? (
        <a href={url} target="_blank" rel="noreferrer" className={ROW_LINK}>
          {number}
        </a>
      ) : (
        (number ?? 'Not issued yet')
      ),
  },
  { title: 'For', secondary: true, cell: ({ month }) => formatMonth(month) },
  {
    title: 'Status',
    cell: ({ status }) => (
      <Badge tone={TONES[status]} className="capitalize">
        {status}
      </Badge>
    ),
  },
  { title: 'Total', kind: 'number', cell: ({ totalCents }) => dollars(totalCents) },
];

export function Invoices({ place }: { place: Place }) {
  const empty = (
    <EmptyState icon={FileText} title="No invoices yet">
      Stripe issues one when a month has ended.
    </EmptyState>
  );
  return (
    <Section title="Invoices">
      <Listing query={useApiList<InvoiceView>(`${place.api}/invoices`)} empty={empty}>
        {(rows) => <Table label="Invoices" columns={INVOICES} rows={rows} rowKey={({ id }) => id} />}
      </Listing>
    </Section>
  );
}

export function StateBadge({ state }: Pick<ReconciledMonth, 'state'>) {
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}

const amount = { kind: 'number', secondary: true } as const;
const MONTHS: Column<ReconciledMonth>[] = [
  { title: 'Month', kind: 'main', cell: ({ month }) => <p className="truncate font-medium">{formatMonth(month)}</p> },
  { title: 'Statement', kind: 'number', cell: ({ statementCents }) => dollars(statementCents) },
  { title: 'Brought forward', ...amount, cell: ({ carriedCents }) => orDash(carriedCents || null) },
  { title: 'Reported', ...amount, cell: ({ reportedCents }) => orDash(reportedCents) },
  { title: "On Stripe's meter", ...amount, cell: ({ meteredCents }) => orDash(meteredCents) },
  { title: 'Invoiced', ...amount, cell: ({ invoicedCents }) => orDash(invoicedCents) },
  { title: 'State', cell: ({ state }) => <StateBadge state={state} /> },
];

export const useSync = ({ api: path }: Place) => useAction(() => api.post(`${path}/sync`), { refresh: [path] });

export function Reconciliation({ place }: { place: Place }) {
  const sync = useSync(place);
  const empty = (
    <EmptyState icon={Scale} title="Nothing reported yet">
      Reports begin with the subscription.
    </EmptyState>
  );
  return (
    <Section
      title="Reconciliation"
      about="Stripe is told each month's total every five minutes. What an invoice misses goes on the next."
      actions={
        <Button icon={RotateCw} busy={sync.isPending} onClick={() => sync.mutate()}>
          Check now
        </Button>
      }
    >
      <Listing query={useApiList<ReconciledMonth>(`${place.api}/reconciliation`)} empty={empty}>
        {(rows) => (
          <>
            {rows
              .filter(({ state }) => state === 'rejected')
              .map(({ month, error }) => (
                <Notice key={month}>
                  A report for {formatMonth(month)} was not counted, and is sent again. {error}
                </Notice>
              ))}
            <Table label="Reconciliation" columns={MONTHS} rows={rows} rowKey={({ month }) => month} />
          </>
        )}
      </Listing>
    </Section>
  );
}
