import { Bar, CartesianGrid, ComposedChart, Line, ReferenceDot, Tooltip, XAxis, YAxis } from 'recharts';
import type { UsageReport } from '@/lib/services/usage/schema';
import { METRICS, type Metric } from './metrics';
import { formatDay, formatSpend } from './words';

type Day = UsageReport['days'][number];

interface ChartProps {
  days: Day[];
  metric: Metric;
  onOpen(day: string): void;
}

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-faint)', fontSize: 12 } };

/** As many as fit on a phone. To choose them, or an axis's width, Recharts would measure each label and draw again. */
const LABELS = 5;

function labelled(days: Day[]): string[] {
  const step = Math.ceil(days.length / LABELS);
  return days.filter((_, at) => at % step === step >> 1).map(({ day }) => day);
}

/** A third of the highest value has as many digits as any label. */
function axisWidth(days: Day[], { series, tick }: Metric): number {
  const highest = Math.max(0, ...days.flatMap((day) => series.map(({ of }) => of(day) ?? 0)));
  return 14 + 7 * Math.max(tick(highest / 3).length, 5);
}

function DayFigures({ day, metric }: { day: Day | undefined; metric: Metric }) {
  if (!day) return null;
  const lines = metric.series.flatMap(({ label, of }) => {
    const value = of(day);
    return value === null ? [] : `${label}: ${metric.format(value)}`;
  });
  return (
    <div role="status" className="floating px-2.5 py-1.5 tabular-nums">
      <p className="font-medium">{formatDay(day.day)}</p>
      {(metric === METRICS.spend ? [formatSpend(day)] : lines).map((line) => (
        <p key={line} className="text-muted">
          {line}
        </p>
      ))}
    </div>
  );
}

export function Chart({ days, metric, onOpen }: ChartProps) {
  const series = metric.series.filter(({ of }) => days.some((day) => of(day) !== null));
  const unpriced = metric === METRICS.spend ? days.filter(({ unpricedCalls }) => unpricedCalls > 0) : [];
  return (
    <ComposedChart
      responsive
      className="size-full cursor-pointer [&_g]:outline-none"
      aria-label={`${metric.label} by day. The arrow keys go through the days.`}
      data={days}
      margin={{ top: 20, right: 8, bottom: 0, left: 0 }}
      onClick={({ activeLabel }) => activeLabel && onOpen(String(activeLabel))}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis {...AXIS} dataKey="day" tickFormatter={formatDay} interval={0} ticks={labelled(days)} />
      <YAxis
        {...AXIS}
        width={axisWidth(days, metric)}
        interval={0}
        tickFormatter={metric.tick}
        allowDecimals={metric === METRICS.spend}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--color-line-strong)' }}
        content={({ label }) => <DayFigures day={days.find(({ day }) => day === label)} metric={metric} />}
      />
      {series.map((one) => {
        const shared = { name: one.label, dataKey: one.of, isAnimationActive: false, fill: one.colour };
        return metric.isMean ? (
          <Line key={one.label} {...shared} stroke={one.colour} strokeWidth={2} dot={{ r: 2 }} />
        ) : (
          <Bar key={one.label} {...shared} maxBarSize={36} stackId={metric === METRICS.tokens ? 'all' : undefined} />
        );
      })}
      {unpriced.map(({ day, pricedUsd }) => (
        <ReferenceDot key={day} x={day} y={pricedUsd} r={0} label={{ ...AXIS.tick, value: '?', position: 'top' }} />
      ))}
    </ComposedChart>
  );
}
