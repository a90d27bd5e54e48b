import { useSearchParams } from 'next/navigation';
import type { UsageReport } from '@/lib/services/usage/schema';
import { DAY_MS } from '@/lib/time';
import { useApi } from '../api/queries';

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);
const lastDays = (count: number) => () => ({ from: dayOf(Date.now() - (count - 1) * DAY_MS) });

/** What a period leaves out, the server takes as today and the first of that month. */
export const PERIODS = new Map<string, { label: string; days(): { from?: string; to?: string } }>([
  ['', { label: 'This month', days: () => ({}) }],
  ['previous', { label: 'Last month', days: () => ({ to: dayOf(new Date().setUTCDate(0)) }) }],
  ['7', { label: 'Last 7 days', days: lastDays(7) }],
  ['30', { label: 'Last 30 days', days: lastDays(30) }],
  ['90', { label: 'Last 90 days', days: lastDays(90) }],
]);

/** The ways to narrow the figures, each with the parameters that do it. */
export const DIMENSIONS = {
  workflows: { noun: 'Workflow', params: ['workflowId'] },
  models: { noun: 'Model', params: ['model', 'provider'] },
  channels: { noun: 'Channel', params: ['trigger', 'source'] },
} as const;
export type Dimension = keyof typeof DIMENSIONS;

/** The choices in the address, as the API takes them. */
export function useSelection(): Record<string, string | undefined> {
  const params = useSearchParams();
  const period = PERIODS.get(params.get('period') ?? '');
  const names = [
    ...Object.values(DIMENSIONS).flatMap((dimension) => dimension.params),
    ...(period ? [] : ['from', 'to']),
  ];
  return { ...Object.fromEntries(names.map((name) => [name, params.get(name) || undefined])), ...period?.days() };
}

export const useReport = () =>
  useApi<UsageReport>('/usage/report', { search: useSelection(), refetchInterval: 30_000 });

/** The address of the single calls behind what is shown, or behind one day of it. */
export function useCallsAddress(): (day?: string) => string {
  const params = useSearchParams();
  return (day) =>
    `/usage/calls?${new URLSearchParams({ ...Object.fromEntries(params), ...(day && { period: 'dates', from: day, to: day }) })}`;
}
