'use client';

import { Activity } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { RunSummary } from '@/lib/services/runs/schema';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { useApiList } from '../api/queries';
import { formatCost, formatCount } from '../format';
import { Page } from '../shell/page';
import { STATUSES, StatusBadge, StatusIcon } from '../ui/badge';
import { Select } from '../ui/input';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Time } from '../ui/time';
import { RunDuration } from './run-duration';

const COLUMNS: Column<RunSummary>[] = [
  {
    title: 'Workflow',
    kind: 'main',
    cell: ({ id, workflowName, error, createdAt }) => (
      <>
        <Link href={`/runs/${id}`} prefetch={false} className={ROW_LINK}>
          {workflowName}
        </Link>
        {error && <p className="truncate text-danger text-xs">{error.message}</p>}
        <p className="text-faint text-xs lg:hidden">
          <Time value={createdAt} />
        </p>
      </>
    ),
  },
  {
    title: 'Status',
    cell: ({ status }) => (
      <>
        <span className="sm:hidden">
          <StatusIcon status={status} />
        </span>
        <span className="max-sm:hidden">
          <StatusBadge status={status} />
        </span>
      </>
    ),
  },
  { title: 'Version', secondary: true, cell: ({ version }) => (version === null ? 'Draft' : `v${version}`) },
  { title: 'Started', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  { title: 'Duration', kind: 'number', secondary: true, cell: (run) => <RunDuration run={run} /> },
  { title: 'Tokens', kind: 'number', secondary: true, cell: ({ usage }) => formatCount(usage.totalTokens) },
  { title: 'Cost', kind: 'number', cell: ({ usage }) => formatCost(usage.costUsd) },
];

/** Filters live in the address, so that Back and a shared link keep them. */
function setFilter(name: string, value: string) {
  const url = new URL(location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  history.replaceState(null, '', url);
}

export function RunList() {
  const params = useSearchParams();
  const workflowId = params.get('workflowId') || undefined;
  const status = params.get('status') || undefined;
  const workflows = useApiList<WorkflowSummary>('/workflows').data;
  const query = useApiList<RunSummary>('/runs', { search: { workflowId, status }, refetchInterval: 5000 });
  const empty =
    workflowId || status ? (
      <EmptyState icon={Activity} title="No runs match">
        Try another workflow or status.
      </EmptyState>
    ) : (
      <EmptyState icon={Activity} title="No runs yet">
        Test a workflow in its editor, or publish it and call it through the API.
      </EmptyState>
    );
  return (
    <Page title="Runs" description="Every run, with what it did and what it cost.">
      <div className="flex gap-2 max-sm:*:flex-1">
        <Select
          aria-label="Workflow"
          className="sm:w-64"
          value={workflowId ?? ''}
          onChange={(event) => setFilter('workflowId', event.target.value)}
        >
          <option value="">All workflows</option>
          {workflowId && workflows?.every(({ id }) => id !== workflowId) && (
            <option value={workflowId}>An archived workflow</option>
          )}
          {workflows?.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
        <Select
          aria-label="Status"
          className="sm:w-40"
          value={status ?? ''}
          onChange={(event) => setFilter('status', event.target.value)}
        >
          <option value="">Any status</option>
          {Object.entries(STATUSES).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </div>
      <Listing query={query} empty={empty}>
        {(runs) => <Table label="Runs" columns={COLUMNS} rows={runs} rowKey={({ id }) => id} />}
      </Listing>
    </Page>
  );
}
