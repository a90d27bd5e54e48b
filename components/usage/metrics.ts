import type { Figures } from '@/lib/services/usage/schema';
import { formatCost, formatCount, formatDuration } from '../format';
import { formatCompact, formatSpend } from './words';

interface Series {
  label: string;
  colour: string;
  of(figures: Figures): number | null;
}

export interface Metric {
  label: string;
  /** What the groups are ranked by. */
  amount(figures: Figures): number;
  text(figures: Figures): string;
  remark(figures: Figures): string;
  /** For one value of a series, and for the axis. */
  format(value: number): string;
  tick(value: number): string;
  /** A mean is a line, since its days do not add up. */
  isMean?: true;
  series: [Series, ...Series[]];
}

/** The colour of money is made for text, and is too heavy for a bar. */
const BRASS = 'color-mix(in srgb, var(--color-money), var(--color-note-yellow))';

const counting = { format: (count: number) => formatCount(count), tick: formatCompact };
const time = (ms: number | null) => (ms === null ? '–' : formatDuration(ms));
const tokens = ({ inputTokens, outputTokens }: Figures) => inputTokens + outputTokens;
const percent = new Intl.NumberFormat('en-US', { style: 'percent', maximumSignificantDigits: 2 });

/** Runs have no model, so by model these count calls in their place. */
export const METRICS = {
  spend: {
    label: 'Spend',
    amount: ({ pricedUsd }) => pricedUsd,
    text: formatSpend,
    remark: ({ calls }) => formatCount(calls, 'call'),
    format: formatCost,
    tick: (usd) => (usd >= 1000 ? `$${formatCompact(usd)}` : formatCost(usd).replace(/\.00$/, '')),
    series: [{ label: 'Known cost', colour: BRASS, of: ({ pricedUsd }) => pricedUsd }],
  },
  tokens: {
    ...counting,
    label: 'Tokens',
    amount: tokens,
    text: (figures) => formatCompact(tokens(figures)),
    remark: ({ inputTokens, outputTokens }) => `${formatCompact(inputTokens)} in, ${formatCompact(outputTokens)} out`,
    series: [
      { label: 'Input', colour: 'var(--color-accent)', of: ({ inputTokens }) => inputTokens },
      { label: 'Output', colour: 'var(--color-category-ai)', of: ({ outputTokens }) => outputTokens },
    ],
  },
  runs: {
    ...counting,
    label: 'Runs',
    amount: ({ runs, calls }) => runs ?? calls,
    text: ({ runs, calls }) => (runs === null ? formatCount(calls, 'call') : formatCount(runs)),
    remark: ({ runs, failedRuns }) =>
      runs === null ? 'Runs have no model' : `${percent.format(runs && (failedRuns ?? 0) / runs)} failed`,
    series: [
      { label: 'Runs', colour: 'var(--color-accent)', of: ({ runs }) => runs },
      { label: 'Calls', colour: 'var(--color-category-ai)', of: ({ runs, calls }) => (runs === null ? calls : null) },
    ],
  },
  errors: {
    ...counting,
    label: 'Errors',
    amount: ({ failedRuns, failedCalls }) => failedRuns ?? failedCalls,
    text: ({ failedRuns, failedCalls }) =>
      failedRuns === null ? formatCount(failedCalls, 'call') : formatCount(failedRuns, 'run'),
    remark: ({ failedCalls }) => `${formatCount(failedCalls, 'call')} failed`,
    series: [
      { label: 'Failed runs', colour: 'var(--color-danger)', of: ({ failedRuns }) => failedRuns },
      { label: 'Failed calls', colour: 'var(--color-category-processing)', of: ({ failedCalls }) => failedCalls },
    ],
  },
  latency: {
    label: 'Latency',
    amount: ({ runMs, callMs }) => runMs ?? callMs ?? 0,
    text: ({ runMs, callMs }) => time(runMs ?? callMs),
    remark: ({ runMs, callMs }) =>
      runMs === null ? 'Mean call' : `Mean run${callMs === null ? '' : `; call ${time(callMs)}`}`,
    format: formatDuration,
    tick: (ms) => (ms ? formatDuration(ms) : '0'),
    isMean: true,
    series: [
      { label: 'Run', colour: 'var(--color-accent)', of: ({ runMs }) => runMs },
      { label: 'Model call', colour: 'var(--color-category-ai)', of: ({ callMs }) => callMs },
    ],
  },
} satisfies Record<string, Metric>;
