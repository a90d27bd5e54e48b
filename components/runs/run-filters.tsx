import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { HOUR_MS } from '@/lib/time';
import { useApiList } from '../api/queries';
import { setSearchParams } from '../search-params';
import { STATUSES } from '../ui/badge';
import { Button } from '../ui/button';
import { Input, Select } from '../ui/input';
import { TRIGGER_NAMES } from './triggers';

const PERIODS = new Map([
  ['hour', { label: 'Last hour', ms: HOUR_MS }],
  ['day', { label: 'Last 24 hours', ms: 24 * HOUR_MS }],
  ['week', { label: 'Last 7 days', ms: 7 * 24 * HOUR_MS }],
  ['month', { label: 'Last 30 days', ms: 30 * 24 * HOUR_MS }],
]);
const NO_FILTERS = { workflowId: '', status: '', trigger: '', period: '', from: '', to: '' };

/** Midnight, in the reader's zone, so many days after a date. */
export function midnight(date: string | null, daysLater: number): string | undefined {
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return Number.isNaN(time.getTime()) || time.getFullYear() > 9999 ? undefined : time.toISOString();
}

/** The filters in the address, as `GET /runs` takes them. */
export function useRunFilter() {
  const params = useSearchParams();
  return useMemo(() => {
    const period = PERIODS.get(params.get('period') ?? '');
    return {
      workflowId: params.get('workflowId') || undefined,
      status: params.get('status') || undefined,
      trigger: params.get('trigger') || undefined,
      since: period ? new Date(Date.now() - period.ms).toISOString() : midnight(params.get('from'), 0),
      until: midnight(params.get('to'), 1),
    };
  }, [params]);
}

export function RunFilters() {
  const params = useSearchParams();
  const workflows = useApiList<WorkflowSummary>('/workflows').data;
  const workflowId = params.get('workflowId');
  const choice = (name: string, label: string, any: string, options: [string, string][], also?: object) => (
    <Select
      aria-label={label}
      className={name === 'workflowId' ? 'sm:w-56' : 'sm:w-36'}
      value={params.get(name) ?? ''}
      onChange={({ target }) => setSearchParams({ ...also, [name]: target.value })}
    >
      <option value="">{any}</option>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </Select>
  );
  const day = (name: string, label: string) => (
    <Input
      type="date"
      aria-label={label}
      className="sm:w-36"
      defaultValue={params.get(name) ?? ''}
      onChange={({ target }) => setSearchParams({ [name]: target.value })}
    />
  );
  const names = (workflows ?? []).map(({ id, name }): [string, string] => [id, name]);
  if (workflowId && workflows?.every(({ id }) => id !== workflowId)) names.unshift([workflowId, 'Another workflow']);
  const statuses = Object.entries(STATUSES).map(([value, { label }]): [string, string] => [value, label]);
  const periods = [...PERIODS].map(([value, { label }]): [string, string] => [value, label]);
  return (
    <div className="grid grid-cols-2 gap-2 sm:flex sm:flex-wrap">
      {choice('workflowId', 'Workflow', 'All workflows', names)}
      {choice('status', 'Status', 'Any status', statuses)}
      {choice('trigger', 'Started by', 'Any trigger', Object.entries(TRIGGER_NAMES))}
      {choice('period', 'Period', 'Any time', [...periods, ['dates', 'Between dates']], { from: '', to: '' })}
      {params.get('period') === 'dates' && (
        <>
          {day('from', 'First day')}
          {day('to', 'Last day')}
        </>
      )}
      {Object.keys(NO_FILTERS).some((name) => params.has(name)) && (
        <Button variant="ghost" onClick={() => setSearchParams(NO_FILTERS)}>
          Clear
        </Button>
      )}
    </div>
  );
}
