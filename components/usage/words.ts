import type { Trigger } from '@/lib/services/runs/schema';
import type { Figures, UsageGroup } from '@/lib/services/usage/schema';
import { formatCost } from '../format';
import { TRIGGER_NAMES } from '../runs/triggers';
import type { Dimension } from './selection';

export const OUTSIDE_RUNS = 'Outside runs';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const shortDay = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const formatCompact = (count: number) => compact.format(count);
export const formatDay = (day: string) => shortDay.format(new Date(day));

/** What is known of a cost, which never passes for all of it. */
export function formatSpend({ pricedUsd, unpricedCalls }: Pick<Figures, 'pricedUsd' | 'unpricedCalls'>): string {
  if (unpricedCalls === 0) return formatCost(pricedUsd);
  return pricedUsd === 0 ? formatCost(null) : `${formatCost(pricedUsd)} + unknown`;
}

export function channelName(trigger: string | null | undefined, source: string | null): string {
  return [TRIGGER_NAMES[trigger as Trigger] ?? OUTSIDE_RUNS, source].filter(Boolean).join(' · ');
}

export function groupName(dimension: Dimension, { name, filter }: Pick<UsageGroup, 'name' | 'filter'>): string {
  if (dimension === 'channels') return channelName(filter.trigger, name);
  return dimension === 'models' ? [name, filter.provider].filter(Boolean).join(' · ') : name || OUTSIDE_RUNS;
}
