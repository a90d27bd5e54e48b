'use client';

import { ChevronLeft, ChevronRight, Tags } from 'lucide-react';
import { useState } from 'react';
import { dollars } from '@/lib/money';
import { endOf, monthOf, startOf } from '@/lib/months';
import type { AccountSummary, Overview } from '@/lib/services/billing/schema';
import { api } from '../api/client';
import { type ListQuery, useAction, useApi, useApiList } from '../api/queries';
import { formatCount } from '../format';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { Dialog, SubmitOrCancel } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form } from '../ui/form';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { ErrorState, Notice, Skeleton } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { PlanSelect, usePlans } from './plan-select';
import { CsvLink, placeOf, Section } from './section';
import { StateBadge } from './stripe-records';
import { formatMonth, statusOf } from './words';

export function ChangePlan({
  account,
  onClose,
}: {
  account: Pick<AccountSummary, 'id' | 'name' | 'planId'>;
  onClose: () => void;
}) {
  const { mutate, error, isPending } = useAction(
    ({ planId }: { planId: string }) => api.put(`/console/workspaces/${account.id}/plan`, { planId: planId || null }),
    { refresh: ['/console', '/billing'], inlineError: true, onSuccess: onClose },
  );
  return (
    <Dialog open onOpenChange={onClose} title={`The plan of ${account.name}`}>
      <Form names={['planId']} error={error} onSubmit={mutate}>
        <Field label="Plan" help="It applies from now on. What has been used keeps its price.">
          <PlanSelect name="planId" defaultValue={account.planId ?? ''} />
        </Field>
        <SubmitOrCancel onCancel={onClose} busy={isPending}>
          Change plan
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}

function Standing({ status, stopsAt }: AccountSummary) {
  if (stopsAt && Date.parse(stopsAt) <= Date.now()) return <Badge tone="danger">Runs stopped</Badge>;
  const { label, tone } = statusOf(status);
  return status || stopsAt ? <Badge tone={tone}>{label}</Badge> : '–';
}

const WITH_STRIPE: Column<AccountSummary>[] = [
  { title: 'Subscription', secondary: true, cell: (account) => <Standing {...account} /> },
  { title: 'Stripe', secondary: true, cell: ({ reconciled }) => (reconciled ? <StateBadge {...reconciled} /> : '–') },
];

function Accounts({ stripe, totalCents, failing, query }: Overview & { query: ListQuery<AccountSummary> }) {
  const [changing, setChanging] = useState<AccountSummary>();
  const { data: plans } = usePlans();
  const columns: Column<AccountSummary>[] = [
    {
      title: 'Workspace',
      kind: 'main',
      cell: ({ id, name, month }) => (
        <Link href={`${placeOf(id).href}?month=${month}`} className={ROW_LINK}>
          {name}
        </Link>
      ),
    },
    {
      title: 'Plan now',
      secondary: true,
      cell: ({ planId }) => <p className="max-w-40 truncate">{plans?.find(({ id }) => id === planId)?.name ?? '–'}</p>,
    },
    ...(stripe ? WITH_STRIPE : []),
    { title: 'Runs', kind: 'number', secondary: true, cell: ({ runs }) => formatCount(runs) },
    { title: 'Total', kind: 'number', cell: ({ totalCents }) => <span className="money">{dollars(totalCents)}</span> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (row) => (
        <IconButton icon={Tags} label={`Change the plan of ${row.name}`} onClick={() => setChanging(row)} />
      ),
    },
  ];
  return (
    <>
      {failing[0] && (
        <Notice>
          The last exchange with Stripe failed for {formatCount(failing.length, 'workspace')}, and is tried again every
          minute. {failing[0].name}: {failing[0].problem}
        </Notice>
      )}
      <p className="text-muted">
        {dollars(totalCents)} in all.
        {!stripe && ' Stripe is not set up, so nothing is collected. Set STRIPE_SECRET_KEY to take payments.'}
      </p>
      <Listing query={query} empty={null}>
        {(items) => (
          <Table label="Statements of all workspaces" columns={columns} rows={items} rowKey={({ id }) => id} />
        )}
      </Listing>
      {changing && <ChangePlan account={changing} onClose={() => setChanging(undefined)} />}
    </>
  );
}

export function AllStatements() {
  const present = monthOf(Date.now());
  const [month, setMonth] = useState(present);
  const { data, error, refetch } = useApi<Overview>('/console/statements/total', { search: { month } });
  const query = useApiList<AccountSummary>('/console/statements', { search: { month } });
  return (
    <Section
      title={`Statements for ${formatMonth(month)}`}
      actions={
        <>
          <IconButton icon={ChevronLeft} label="Earlier month" onClick={() => setMonth(monthOf(startOf(month) - 1))} />
          <IconButton
            icon={ChevronRight}
            label="Later month"
            disabled={month === present}
            onClick={() => setMonth(monthOf(endOf(month)))}
          />
          <CsvLink path="/console/statements.csv" month={month}>
            All as CSV
          </CsvLink>
        </>
      }
    >
      {data ? (
        <Accounts {...data} query={query} />
      ) : error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : (
        <Skeleton />
      )}
    </Section>
  );
}
