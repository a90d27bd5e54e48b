'use client';

import { ChartColumn } from 'lucide-react';
import { useRouter, useSearchParams } from 'next/navigation';
import type { CapView } from '@/lib/services/caps/schema';
import type { UsageReport } from '@/lib/services/usage/schema';
import { useApiList } from '../api/queries';
import { formatCount } from '../format';
import { setSearchParams } from '../search-params';
import { Link } from '../ui/link';
import { EmptyState, ErrorState, Notice, Skeleton } from '../ui/states';
import { Breakdown } from './breakdown';
import { Chart } from './chart';
import { Filters } from './filters';
import { METRICS, type Metric } from './metrics';
import { DIMENSIONS, type Dimension, useCallsAddress, useReport } from './selection';
import { formatCompact, formatSpend } from './words';

function Forecast({ forecast: { pricedUsd, tokens, unpricedCalls } }: Pick<UsageReport, 'forecast'>) {
  const spend = (usd: number) => formatSpend({ pricedUsd: usd, unpricedCalls });
  return (
    <section
      aria-label="Forecast"
      title="This month so far, and the rest of it at the pace of the last seven days"
      className="rounded-lg border border-dashed px-3 py-2.5 tabular-nums"
    >
      <p className="text-muted text-xs">Month-end forecast</p>
      <Figure text={spend(pricedUsd.byMonthEnd)} />
      <p className="text-faint text-xs">{formatCompact(tokens.byMonthEnd)} tokens</p>
    </section>
  );
}

/** Whatever follows the number is set smaller. */
function Figure({ text }: { text: string }) {
  const [, number = text, rest] = /^(.*\d) (\+.*)$/.exec(text) ?? [];
  return (
    <span className="flex flex-wrap items-baseline gap-x-1.5 font-semibold text-xl tracking-tight">
      {number}{' '}
      {rest && <span className="whitespace-nowrap font-normal text-muted text-xs tracking-normal">{rest}</span>}
    </span>
  );
}

function ByDay({ report: { days, totals }, metric }: { report: UsageReport; metric: Metric }) {
  const [router, callsAddress] = [useRouter(), useCallsAddress()];
  const series = metric.series.filter(({ of }) => of(totals) !== null);
  return (
    <section aria-label={`${metric.label} by day`} className="card px-4 py-3">
      <header className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <h2 className="font-medium">{metric.label} by day</h2>
        {series.length > 1 &&
          series.map((one) => (
            <span key={one.label} className="flex items-center gap-1.5 text-muted text-xs">
              <span className="size-2 rounded-xs" style={{ background: one.colour }} />
              {one.label}
            </span>
          ))}
        <Link href={callsAddress()} className="link ml-auto">
          See {formatCount(totals.calls, 'call')}
        </Link>
      </header>
      <div className="h-60">
        <Chart days={days} metric={metric} onOpen={(day) => router.push(callsAddress(day))} />
      </div>
      {metric === METRICS.spend && totals.unpricedCalls > 0 && (
        <p className="mt-1 text-muted text-xs">
          ? marks a day with calls whose price is unknown ({formatCount(totals.unpricedCalls)} in all). The bars leave
          them out. Set Price on their AI Model node to have later ones counted.
        </p>
      )}
    </section>
  );
}

function Dashboard({ report }: { report: UsageReport }) {
  const chosen = useSearchParams().get('show');
  const metrics: [string, Metric][] = Object.entries(METRICS);
  const metric = metrics.find(([name]) => name === chosen)?.[1] ?? METRICS.spend;
  if (report.channels.length === 0) {
    return (
      <div className="rounded-lg border border-dashed">
        <EmptyState icon={ChartColumn} title="Nothing was used in these days">
          Runs, and what their model calls cost, show here as they happen.
        </EmptyState>
      </div>
    );
  }
  return (
    <>
      <div className="grid grid-cols-2 gap-2 sm:grid-cols-3 xl:grid-cols-6">
        {metrics.map(([name, one]) => (
          <button
            key={name}
            type="button"
            aria-pressed={one === metric}
            onClick={() => setSearchParams({ show: name })}
            className="card grid content-start px-3 py-2.5 text-left tabular-nums hover:bg-sunken aria-pressed:border-accent aria-pressed:shadow-[0_0_0_1px_var(--color-accent)]"
          >
            <span className="text-muted text-xs">{one.label}</span>
            <Figure text={one.text(report.totals)} />
            <span className="text-faint text-xs">{one.remark(report.totals)}</span>
          </button>
        ))}
        <Forecast forecast={report.forecast} />
      </div>
      <ByDay report={report} metric={metric} />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-3">
        {(Object.keys(DIMENSIONS) as Dimension[]).map((dimension) => (
          <Breakdown key={dimension} dimension={dimension} groups={report[dimension]} metric={metric} />
        ))}
      </div>
    </>
  );
}

function Stops() {
  const stopping = useApiList<CapView>('/caps').data?.filter(({ stoppedRuns }) => stoppedRuns > 0) ?? [];
  if (stopping.length === 0) return null;
  const count = stopping.reduce((sum, { stoppedRuns }) => sum + stoppedRuns, 0);
  return (
    <Notice tone="warning">
      {stopping.length === 1 ? 'A cap has' : 'Caps have'} stopped {formatCount(count, 'run')}.{' '}
      <Link href="/usage/caps" className="underline">
        Review the caps
      </Link>
    </Notice>
  );
}

export function Overview() {
  const { data, error, refetch } = useReport();
  return (
    <>
      <Stops />
      <Filters />
      {data && error && <Notice tone="warning">These figures may be out of date. {error.message}</Notice>}
      {data ? (
        <Dashboard report={data} />
      ) : error ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : (
        <Skeleton rows={6} />
      )}
    </>
  );
}
