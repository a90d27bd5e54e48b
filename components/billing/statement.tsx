import { ReceiptText, Sparkles } from 'lucide-react';
import { dollars } from '@/lib/money';
import type { BilledCall, StatementLine, StatementPeriod, StatementView } from '@/lib/services/statements/schema';
import { useApi, useApiList } from '../api/queries';
import { formatCount, formatDateTime } from '../format';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { EmptyState, ErrorState, Skeleton } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { CsvLink, type Place, Section } from './section';
import { formatMonth } from './words';

const moments = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });

const LINES: Column<StatementLine>[] = [
  { title: 'Item', kind: 'main', cell: ({ description }) => <p className="whitespace-normal">{description}</p> },
  { title: 'Quantity', kind: 'number', cell: ({ quantity }) => quantity !== null && formatCount(quantity) },
  { title: 'Amount', kind: 'number', cell: ({ nanos }) => dollars(Math.round(nanos / 100_000), 4) },
];

function Period({ from, to, plan, lines }: StatementPeriod) {
  const name = plan ?? 'No plan';
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="wrap-anywhere font-medium">
        {name}
        <span className="ml-2 font-normal text-faint text-xs">
          {moments.format(new Date(from))} to {moments.format(new Date(to))} UTC
        </span>
      </h3>
      <Table label={`Charges on ${name}`} columns={LINES} rows={lines} rowKey={({ kind }) => kind} />
    </div>
  );
}

function Calls({ place, month }: { place: Place; month: string }) {
  const columns: Column<BilledCall>[] = [
    {
      title: 'Step',
      kind: 'main',
      cell: ({ runId, step }) =>
        runId && place.own ? (
          <Link href={`/runs/${runId}?step=${encodeURIComponent(step)}`} className={ROW_LINK}>
            {step}
          </Link>
        ) : (
          <p className="truncate">{step}</p>
        ),
    },
    { title: 'Model', secondary: true, cell: ({ model }) => <p className="max-w-56 truncate">{model}</p> },
    { title: 'Time', cell: ({ createdAt }) => formatDateTime(createdAt) },
    { title: 'Tokens in', kind: 'number', secondary: true, cell: ({ inputTokens }) => formatCount(inputTokens) },
    { title: 'Tokens out', kind: 'number', secondary: true, cell: ({ outputTokens }) => formatCount(outputTokens) },
    {
      title: 'Cost',
      kind: 'number',
      cell: ({ costNanos, estimated }) => (
        <>
          {estimated && <Badge tone="warning">Estimated</Badge>} {dollars(costNanos, 9)}
        </>
      ),
    },
  ];
  const empty = (
    <EmptyState icon={Sparkles} title="No billed calls">
      Only calls to the models that the operator offers are billed.
    </EmptyState>
  );
  return (
    <Section
      title="Billed calls"
      about="Each at its list price, before the markup."
      actions={
        <CsvLink path={`${place.api}/calls.csv`} month={month}>
          Calls as CSV
        </CsvLink>
      }
    >
      <Listing query={useApiList<BilledCall>(`${place.api}/calls`, { search: { month } })} empty={empty}>
        {(rows) => <Table label="Billed calls" columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Listing>
    </Section>
  );
}

export function Statement({ place, month }: { place: Place; month: string }) {
  const { data, error, refetch } = useApi<StatementView>(`${place.api}/statement`, { search: { month } });
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  return (
    <>
      <Section
        title={`Statement for ${formatMonth(month)}`}
        about={data.open && 'The month has not ended. It shows usage so far, and the base fee to its end.'}
        actions={
          <CsvLink path={`${place.api}/statement.csv`} month={month}>
            Statement as CSV
          </CsvLink>
        }
      >
        {data.periods.map((period) => (
          <Period key={period.from} {...period} />
        ))}
        {data.periods.length === 0 && (
          <div className="rounded-lg border border-dashed">
            <EmptyState icon={ReceiptText} title="Nothing to pay for this month" />
          </div>
        )}
        <p className="flex items-baseline justify-end gap-3 px-3 sm:px-4">
          <span className="text-muted">Total, rounded to cents</span>
          <strong className="money font-semibold text-lg tabular-nums">{dollars(data.totalCents)}</strong>
        </p>
      </Section>
      <Calls place={place} month={month} />
    </>
  );
}
